"""The rules that need no corpus: what each takes, and what none may touch."""

import pytest

from topicgraph.text.cleaning.cleaner import Cleaner
from topicgraph.text.cleaning.debris import repair

SAID = "My card was declined at the shop."
OLD = "We have sent your parcel."
CLEANER = Cleaner.fit([SAID])

HISTORIES = [
    f"On Mon, Mar 3, 2025 at 9:14 AM Ada <a@example.com> wrote:\n> {OLD}",
    f"On Mon, Mar 3, 2025 at 9:14\u202fAM Ada Quill <\na@example.com> wrote:\n\n> {OLD}\n>> Hi",
    f"On Mon, 3 Mar 2025 at 09:14, Ada Quill <a@example.com>\nwrote:\n\n{OLD}",
    f"> On Mar 3, 2025, at 9:14 AM, Ada Quill <a@example.com> wrote:\n> \n> {OLD}",
    f"On 3/3/25 09:14, Ada Quill wrote:\n> {OLD}",
    f"On 2025-03-03 09:14, Support wrote:\n> {OLD}",
    f"On Monday, March 3, 2025, 09:14:02 AM GMT+1, Ada <a@example.com> wrote:\n{OLD}",
    f"On Tuesday, Ada <a@example.com> wrote:\n> {OLD}",
    f"On 3 March, Ada Quill wrote:\n> {OLD}",
    f"Ada Quill wrote on 03/03/2025 09:14:\n> {OLD}",
    f"---- On Mon, 03 Mar 2025 09:14:00 +0000 Ada <a@example.com> wrote ----\n{OLD}",
    f"From: Ada Quill\nSent: Monday, March 3, 2025 9:14 AM\nTo: Support\n\n{OLD}",
    f"Am 03.03.2025 um 09:14 schrieb Ada Quill <a@example.com>:\n> {OLD}",
    f"Am Mo., 3. März 2025 um 09:14 Uhr schrieb Ada Quill:\n> {OLD}",
    f"Ada Quill <a@example.com> schrieb am Mo., 3. März 2025, 09:14:\n> {OLD}",
    f"Le lun. 3 mars 2025 à 09:14, Ada <a@example.com> a écrit\xa0:\n> {OLD}",
    f"El lun, 3 mar 2025 a las 9:14, Ada (<a@example.com>) escribió:\n> {OLD}",
    f"Em seg., 3 de mar. de 2025 às 09:14, Ada <a@example.com> escreveu:\n> {OLD}",
    f"Il giorno lun 3 mar 2025 alle ore 09:14 Ada <a@example.com> ha scritto:\n> {OLD}",
    f"Op ma 3 mrt 2025 om 09:14 schreef Ada <a@example.com>:\n> {OLD}",
    f"пн, 3 мар. 2025 г. в 09:14, Ада <a@example.com>:\n> {OLD}",
    f"03.03.2025 09:14, Ада пишет:\n> {OLD}",
    f"सोम, 3 मार्च 2025 को 9:14 am बजे Ada <a@example.com> ने लिखा:\n> {OLD}",
    f"2025年3月3日(月) 9:14 Ada <a@example.com>:\n> {OLD}",
    f"在 2025年3月3日 09:14，Ada 写道：\n> {OLD}",
    f"Ada <a@example.com> 于2025年3月3日周一 09:14写道：\n> {OLD}",
    f"-----Original Message-----\nFrom: Ada\nSent: Monday\nTo: Bo\nSubject: Parcel\n\n{OLD}",
    f"{'_' * 32}\nFrom: Ada <a@example.com>\nSent: 3 March 2025 09:14\nSubject: Parcel\n\n{OLD}",
    f"*From:* Ada\n*Sent:* Monday\n*To:* Bo\n*Subject:* Parcel\n\n{OLD}",
    f"Von: Ada Quill\nGesendet: Montag, 3. März 2025\nAn: Bo\nBetreff: Paket\n\n{OLD}",
    f"De : Ada Quill\nEnvoyé : lundi 3 mars 2025\nÀ : Bo\nObjet : Colis\n\n{OLD}",
    f"发件人：Ada\n发送时间：2025年3月3日\n收件人：Bo\n主题：包裹\n\n{OLD}",
    f"---------- Forwarded message ---------\nFrom: Ada <a@example.com>\nDate: Monday\n\n{OLD}",
    f"Begin forwarded message:\n\nFrom: Ada <a@example.com>\nSubject: Parcel\n\n{OLD}",
    f"##- Please type your reply above this line -##\n{OLD}",
]
SIGNATURES = [
    "Kind regards,\nAda Quill\nSupport Manager\nAcme Ltd.",
    "Best regards\n\nAda Quill\nHead of IT | Acme plc\n+44 20 7946 0000\nwww.example.com",
    "Kind regards,\nAda Quill,\nsenior accountant,\nAcme",
    "kind regards,\nada quill\nacme ltd",
    "KIND REGARDS,\nADA QUILL\nACME",
    "Thanks,\nAda",
    "Thanks!\nAda Quill\nAcme",
    "Many thanks,\nDr. Ada van Quill\nSenior accountant, Acme",
    "Cheers,\nAda Quill\nOffice Manager at Acme & Sons",
    "Best,\nAda",
    "Kind regards,\n\nAda Quill\n\nSenior accountant\n\nAcme Ltd",
    "Kind regards,\nAda Quill\nSenior customer success manager\nAcme",
    "Sincerely,\nAda Quill\nproduct owner\nAcme",
    "Thanks and regards,\nAda Quill",
    "Thank you.\nKind regards,\nAda Quill",
    "Regards",
    "Mit freundlichen Grüßen\nAda Quill\nLeiterin Einkauf\nAcme GmbH",
    "Cordialement,\nAda Quill\nResponsable des achats",
    "Un saludo,\nAda Quill\nJefa de compras",
    "Cordiali saluti,\nAda Quill",
    "Atenciosamente,\nAda Quill\nGerente de contas",
    "Met vriendelijke groet,\nAda Quill",
    "С уважением,\nАда Квилл\nменеджер по продажам",
    "धन्यवाद,\nआदा शर्मा\nप्रबंधक",
    "此致敬礼\n王芳\n销售经理",
    "よろしくお願いいたします。\n山田太郎\n営業部",
    "Sent from my iPhone",
    "Sent from my Samsung Galaxy smartphone.",
    "Get Outlook for iOS<https://example.com/app>",
    "Von meinem iPhone gesendet",
    "Envoyé de mon iPhone",
    "Best wishes,\nAda\n\nSent from my iPad",
]
LAYOUTS = {
    "lines": lambda text: text,
    "windows": lambda text: text.replace("\n", "\r\n"),
    "flat": lambda text: " ".join(text.split("\n")),
    "html": lambda text: "<div>" + text.replace("<", "&lt;").replace("\n", "<br>") + "</div>",
}

CONTENT = [
    "Thanks for nothing, my card still fails",
    "Thanks\nMy card arrived, but the PIN did not",
    "Thanks, Apple Pay works now",
    "It works now. Thanks, but the fee is still there",
    "Thank you",
    "It prints this:\n> Error 502: Bad Gateway\nand then stops",
    "> Error 502: Bad Gateway",
    "On 2025-03-03 at 10:30 I got this:\n> Error 502",
    "On 3 March 2025 at 9:14 your agent wrote: we will refund you. Nothing came",
    "The server wrote:\n> disk full",
    "I wrote to <help@example.com>: no reply for a week",
    "What does regards mean?",
    "Regards",
    "Should I end with Kind regards, or Best wishes?",
    "The template drops the kind regards line",
    "Question in regards to my Visa card",
    "I have a question with regards Apple Pay",
    "Hi\nBest regards to whoever broke my card. I want a refund",
    "I paid at Best Buy",
    "Which is best, Visa or Mastercard",
    "Which card is the best, Visa Gold",
    "Steps:\n-- open the app\n-- it crashes",
    "Crash on start\n---\nNullPointerException in Main",
    "The money was sent from my iPhone",
    "Sent from my savings account",
    "From: London To: Paris Date: 3 March, and it was cancelled",
    "This email is confidential, it says. Is it phishing?",
    "No card has arrived",
    "no refund",
    "no time",
    "Nothing works",
    "I don't know my PIN",
    "none of the buttons work",
    "No comment field is shown",
    "nada funciona",
    "没有收到退款",
    "yes",
    "404",
    "🙂",
    "Why is List<String> not a List<Object>?",
    "@Override gives an error",
    "@Nonnull annotation is ignored",
    "Why does @Cacheable do nothing?",
    "std::vector::size and a[i] and x**2 + y**2 and f(**kwargs)",
    "It failed at 10:30:45, ratio 1:2:3, MAC aa:bb:cc:dd",
    "Mail jo@example.com, and meet @ 5 or @5pm",
    r"C:\new\Notes.txt and C:\users\u1234 are gone",
    r"Why does \n not work, and what is \r\n for?",
    "R&D at AT&T; see ?a=1&copy=2",
    "NÃO funciona, à côté, Größe",
    "Driver left",
    "Nobody joined the meeting",
    "I love it. Best Laptop Ever Made",
    "TV broke. LG, Samsung, Sony",
    "How do I remove Sent from my iPhone",
    "Is it ok to write regards, John",
    "Hi,\nThanks\nCard blocked",
    "Hey Siri, stopped working",
    "My husband left the group plan and I was charged",
    "Nobody has joined the channel since the update",
    "Hi, Apple Pay, Google Pay and Visa all fail",
]


def clean(text, cleaner=CLEANER):
    return cleaner.clean([text]).texts[0]


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize(("kind", "tails"), [("history", HISTORIES), ("signatures", SIGNATURES)])
def test_a_reply_loses_its_tail(kind, tails, layout):
    texts = [LAYOUTS[layout](f"{SAID}\n\n{tail}") for tail in tails]
    cleaned = CLEANER.clean(texts)
    assert [text for text in cleaned.texts if text != SAID] == []
    assert cleaned.removed[kind] == len(tails)
    assert Cleaner.fit([], keep=[kind, "markup", "debris"]).clean(texts).removed.get(kind) is None


def test_content_is_never_cut():
    cleaned = Cleaner.fit([SAID], keep=["links"]).clean(CONTENT)
    assert [text for text in CONTENT if text not in cleaned.texts] == []
    assert cleaned.removed == {}


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (f"{HISTORIES[0]}\n\n{SAID}", SAID),
        (f"Sorry.\n{HISTORIES[0]}\n{SAID}\n> More", f"Sorry.\n{SAID}"),
        (f"FYI, see below\n\n{HISTORIES[-3]}", OLD),
        (f"{SAID}\n-- \nAda Quill\nAcme Ltd", SAID),
        (HISTORIES[0], OLD),
        (f"Ada <a@example.com> writes:\n|> {OLD}\n\n{SAID}", SAID),
        (
            f"From: a@example.com\nX-Mailer: Pine\nSubject: Card\nLines: 1\n\n{SAID}",
            f"Card\n{SAID}",
        ),
        (f"Thanks!\n{HISTORIES[0]}", "Thanks!"),
        (
            "It bounces:\nFrom: a@example.com\nSubject: Test\nError 550",
            "It bounces: Test\nError 550",
        ),
        (f"<p>{SAID}</p><blockquote type='cite'>{OLD}</blockquote>", SAID),
        (f"On 3/3/25 09:14, Ada wrote:<blockquote type='cite'>{OLD}</blockquote>{SAID}", SAID),
        (f"From: a@example.com\nTo: Bo\nSubject: Card\n\n{SAID}", f"Card\n{SAID}"),
        (f"From: a@example.com\nSubject: Card\nDate: Monday\n\n{SAID}", f"Card\n{SAID}"),
        (f"{SAID}\nThanks,\nAda\nP.S. The app crashes too", f"{SAID}\nP.S. The app crashes too"),
        (f"{SAID}\nRegards,\nAda\n\napp crashes too", f"{SAID}\napp crashes too"),
        (f"Dear Ms Quill,\n{SAID}\n{SIGNATURES[0]}\n\n{HISTORIES[0]}", SAID),
        ("my card is lost Kind regards, Ada Quill Manager Acme", "my card is lost"),
        (
            f"{SAID} Regards, Ada Quill, Acme This email and its attachments are confidential. "
            "If you are not the intended recipient, delete it.",
            SAID,
        ),
        ("<@U07QK2> my card :slightly_smiling_face::+1: fails <!here>", "my card fails"),
        ("see <#C024BE7LR|billing> and <https://example.com|the form>", "see billing and the form"),
        ("<@!80351110224678912> it fails <:sad:1234> <#12345678>", "it fails"),
        ("<p><at id='0'>Ada Quill</at> it fails</p>", "it fails"),
        ("it fails <Media omitted> <This message was edited>", "it fails"),
        ("IMG-20250303-WA0001.jpg (file attached)\nit fails", "it fails"),
        ("@\u2068Ada Quill\u2069 it fails \u200eimage omitted", "it fails"),
        ("h2. Crash\n[~accountid:5b10] {code:java}x(){code} !a b.png|thumbnail!", "Crash\n x()"),
        ("{color:red}it{color} {{fails}}, see [log|https://example.com]", "it fails, see log"),
        ("**It** fails ![](https://example.com/a.png) [image: logo.png] [cid:1@2]", "It fails"),
        ("RT @acme: @acme_help it fails", "it fails"),
    ],
)
def test_what_a_text_says(text, said):
    assert clean(text) == said


@pytest.mark.parametrize(
    ("kind", "texts"),
    [
        (
            "non_answers",
            "n/a|N/A.|NA|-|...|?|No comment|no comments, thanks|don’t know|I dont know|None|No|"
            "Nothing to add at this time|Not sure, sorry|k. A.|Weiss nicht|Keine Angabe|No sé|"
            "no se|Sin comentarios|Je ne sais pas|Rien à ajouter|R.A.S.|Non lo so|Não sei|n.v.t.|"
            "Не знаю|Нечего добавить|पता नहीं|कोई टिप्पणी नहीं।|不知道。|特にありません|—",
        ),
        (
            "markup",
            "<@U09N00012> has joined the channel|Ada Quill has left the channel|<Media omitted>|"
            "<@U1> set the channel topic: cards|This message was deleted|Ada Quill left|:tada:|"
            "+44 7700 900123 joined using this group's invite link|Ada Quill added Bo Reed|"
            "Pinned a message.|Ada hat die Gruppe verlassen|\u200eimage omitted|[Photo]",
        ),
        ("signatures", "Kind regards,\nAda Quill\nAcme|Sent from my iPhone"),
    ],
)
def test_a_text_that_says_nothing_is_no_answer(kind, texts):
    texts = texts.split("|")
    cleaned = CLEANER.clean(texts)
    assert [text for text, flag in zip(texts, cleaned.no_answer, strict=True) if not flag] == []
    assert set(cleaned.texts) == {""}
    assert cleaned.removed == {kind: len(texts)}


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("It didnâ€™t work", "It didn’t work"),
        ("It didnÃ¢â‚¬â„¢t work", "It didn’t work"),
        ("It didnâ€t work", "It didn’t work"),
        ("It didn‚Äôt work", "It didn’t work"),
        ("GebÃ¼hr fÃ¼r die Karte", "Gebühr für die Karte"),
        ("Привет".encode().decode("cp1251"), "Привет"),
        ("登录".encode().decode("latin-1"), "登录"),
        ("fees &amp; charges &amp;amp; it&#39;s &lt;3", "fees & charges & it's <3"),
        (r"didn\u2019t \ud83d\ude42 didn\'t", "didn’t 🙂 didn't"),
        (r"It fails.\nAgain\r\nand again", "It fails.\nAgain\nand again"),
        ("It fails_x000D_\nagain", "It fails\r\nagain"),
        ("It didn=E2=80=99t wo=\nrk", "It didn’t work"),
        ("Thanks, Ada &amp; <@U1> :smile:", "Thanks, Ada & <@U1> :smile:"),
    ],
)
def test_repair_undoes_debris_and_nothing_else(text, meant):
    assert repair(text) == meant
    assert CLEANER.clean([text]).removed["debris"] == 1
