"""What chat, mail and ticket tools write into an export: markup, placeholders and notices."""

import re

from topicgraph.text.cleaning.cues import Cues, any_of, listed
from topicgraph.text.tokens.markup import strip_markup

HTML_CUES = Cues("<")
MARKUP_CUES = Cues("<:[{*`|", ["png", "jpg", "jpeg", "gif"])
HEADING_CUES = Cues(phrases=["h1", "h2", "h3", "h4", "h5", "h6", "bq"])

_IS_HTML = re.compile(r"</(?!at>)[a-z][a-z0-9:]{0,12}>|<br ?/?>|<img\s", re.I)
_LINE_TAG = re.compile(r"<br\b[^<>]*+>|</?(?:p|div|li|tr|h[1-6]|blockquote|hr)\b[^<>]*+>", re.I)
_TEAMS_MENTION = re.compile(r"<at\b[^<>]*+>([^<>]{0,80})</at>")

_ATTACHMENTS = listed("""
    media omitted, image omitted, video omitted, audio omitted, sticker omitted, gif omitted
    document omitted, contact card omitted, video note omitted, this message was edited
    medien ausgeschlossen, bild weggelassen, video weggelassen, audio weggelassen
    diese nachricht wurde bearbeitet, multimedia omitido, imagen omitida, audio omitido
    se editó este mensaje, médias omis, image absente, ce message a été modifié, media omessi
    immagine omessa, mídia oculta, arquivo de mídia oculto, imagem ocultada, mensagem editada
    media weggelaten, afbeelding weggelaten, без медиафайлов, मीडिया के बिना
""")
_PLACEHOLDERS = listed("""
    photo, image, video, sticker, gif, attachment, voice message
    external, 图片, 表情, 语音, 视频, 写真, スタンプ, 動画
""")
_FILE = r"\.(?i:png|jpe?g|gif|webp|pdf|mp4|opus|docx?|xlsx?|vcf|txt|log|zip|csv)"
# Each branch starts with its own mark, which lets the scan skip the prose between them.
_MARKUP = re.compile(
    rf"""<(?:
          (?:https?://|mailto:|tel:|\#C|!date\^) [^<>|\s]*+ \| (?P<slack>[^<>]*+)
        | https?://[^<>\s]*+ | \#C?[0-9A-Z]{{5,20}} | a?:\w{{2,32}}:\d++ | t:\d++(?::\w)?
        | (?i:{any_of(_ATTACHMENTS)} | (?:attached|anhang|adjunto|anexado):[^<>]*+)
      )>
    | :(?<![\w:]:) (?:[a-z][a-z0-9_+-]{{0,48}}|[+-]1|100|\d[a-z]++_\w++):
        (?::[a-z+][a-z0-9_+-]{{0,48}}:)*+ (?!\w)
    | \[(?<!\w\[) (?:
          (?:cid:|image:\ |\^) [^\[\]\n]*+ \] | (?i:{any_of(_PLACEHOLDERS)})\](?!\()
        | (?P<jira>[^\[\]|\n]*+) \| (?:https?://|mailto:) [^\[\]\s]*+ \]
        | (?P<link>[^\[\]\n]*+) \]\( https?://[^()\[\s]*+ \)
      )
    | !(?: \[[^\[\]\n]*+\]\([^()\[\s]*+\) | \w[\w\ .()-]{{0,80}}{_FILE}(?:\|[^!\n]{{0,80}})?! )
    | \{{(?: (?:code|noformat|quote|panel|color|anchor)(?::[^{{}}\n]*+)?\}}
        | \{{(?P<monospace>[^{{}}\n]++)\}}\}} )
    | \*(?<![\w*]\*)\* (?P<bold>[^*\s][^*\n]*+) \*\*(?!\w)
    | ```(?:[a-z]{{1,12}}\n)?
    """,
    re.VERBOSE,
)
_JIRA_BLOCK = re.compile(r"^(?:h[1-6]|bq)\. ", re.MULTILINE)
_FILE_NOTES = listed(
    "file attached, Datei angehängt, archivo adjunto, fichier joint, arquivo anexado, file allegato"
)
_ATTACHED_FILE = re.compile(
    rf"(?<!\S)\S{{1,80}}{_FILE} \({any_of(_FILE_NOTES)}\)|\u200e(?i:{any_of(_ATTACHMENTS)})"
)

# A notice is a whole message in the tool's own words, about somebody or about nobody.
_EVENTS = listed("""
    has joined the channel, has left the channel, joined the channel, left the channel
    has joined the group, has left the group, joined the group, left the group
    joined the chat, left the chat, has joined the chat, has left the chat
    joined the conversation, left the conversation, has joined the conversation
    has left the conversation, joined the server, joined the team, has joined the team
    has left the team, joined the meeting, left the meeting, joined group by link
    joined the group via invite link, joined using this group's invite link, joined telegram
    pinned a message, pinned a message to this channel, archived the channel, started a call
    changed this group's icon, changed the group description, changed the group photo
    changed their phone number, uploaded a file, was added to the conversation
    ist dem channel beigetreten, hat den channel verlassen, ist der gruppe beigetreten
    hat die gruppe verlassen, se ha unido al canal, se unió al canal, salió del grupo
    se unió al grupo, a rejoint le canal, a quitté le canal, a rejoint le groupe
    a quitté le groupe, si è unito al canale, ha abbandonato il gruppo, entrou no canal
    saiu do canal, entrou no grupo, saiu do grupo, heeft de groep verlaten
    присоединился к группе, присоединилась к группе, покинул группу, покинула группу
""")
_EVENTS_WITH_DETAIL = listed("""
    set the channel topic, set the channel purpose, set the channel description
    renamed the channel, changed the subject from, changed the subject to, created group
    changed the group name, added an integration to this channel, started a call that lasted
""")
_NOTICES = listed("""
    this message was deleted, this message has been deleted, you deleted this message
    missed voice call, missed video call, waiting for this message, pinned a message
    joined the server, diese nachricht wurde gelöscht, se eliminó este mensaje
    ce message a été supprimé, questo messaggio è stato eliminato, mensagem apagada
    esta mensagem foi apagada, dit bericht is verwijderd, данное сообщение удалено
""")
_NOTICES_WITH_DETAIL = listed("""
    messages and calls are end-to-end encrypted, your security code with
    nachrichten und anrufe sind ende-zu-ende-verschlüsselt, this request was closed and merged
    los mensajes y las llamadas están cifrados, les messages et les appels sont chiffrés
""")
_ALL_NOTICES = _EVENTS + _EVENTS_WITH_DETAIL + _NOTICES + _NOTICES_WITH_DETAIL + _ATTACHMENTS
NOTICE_CUES = Cues(
    phrases=[*_ALL_NOTICES, *_FILE_NOTES, "left", "joined", "added", "removed", "deleted"]
)
_NAME = r"[A-ZÀ-ÞА-Я][\w'’.-]{0,30}+"
_ID = r"<@[^<>]{1,60}>|@[\w.-]{1,40}+|\+\d[\d ()-]{6,20}\d"
_SOMEBODY = (
    r"(?!(?i:I|we|he|she|they|the|my|our|no|nobody|everyone|someone) )"
    rf"(?:{_ID}|{_NAME}(?: {_NAME}){{0,3}}|Visitor \d+"
    r"|[a-z]{1,20}+(?:[\d._][\w.]{1,20}+|(?= has )))"
)
# "Ada Quill left" is a notice, but "Driver left" is a complaint.
_PERSON = rf"(?:{_ID}|You|{_NAME} {_NAME})"
_WHOLE_NOTICES = [
    rf"{_SOMEBODY} (?i:{any_of(_EVENTS)})(?: by invitation from {_SOMEBODY})?",
    rf"{_PERSON} (?:left|joined)(?: #[\w-]++)?",
    rf"{_PERSON} (?:added|removed) {_PERSON}(?: (?:to|from) the \w++)?",
    rf"(?i:{any_of(_NOTICES + _ATTACHMENTS)})",
    r"\[(?:deleted|removed)\]",
]
_NOTICE = re.compile(
    rf"[\W_]{{0,6}}?(?:(?:{'|'.join(_WHOLE_NOTICES)})[\W_]{{0,6}}\Z"
    rf"|{_SOMEBODY} {any_of(_EVENTS_WITH_DETAIL)}|(?=[A-Z])(?i:{any_of(_NOTICES_WITH_DETAIL)}))"
)


def without_html(text: str) -> str:
    """HTML as lines of plain text, in which the other rules can find a signature."""
    if not _IS_HTML.search(text):
        return text
    text = _TEAMS_MENTION.sub(r"@[\1]", text)
    return strip_markup(_LINE_TAG.sub("\n", text)).replace("\xa0", " ").strip()


def without_markup(text: str) -> str:
    """``text`` without emoji codes, placeholders and formatting. A link leaves its label."""
    return _MARKUP.sub(lambda match: match[match.lastgroup] if match.lastgroup else " ", text)


def without_notices(text: str) -> str:
    """Nothing if the tool wrote the message, and else ``text`` without its files' names."""
    if _NOTICE.match(text):
        return ""
    return _ATTACHED_FILE.sub(" ", text) if "\u200e" in text or " (" in text else text


def without_headings(text: str) -> str:
    """``text`` without Jira's ``h2.`` and ``bq.``."""
    return _JIRA_BLOCK.sub("", text)
