import gzip
from datetime import date

import pytest

from topicgraph import TopicGraphError
from topicgraph.datasets import read_chunks, read_file
from topicgraph.io.dates.periods import parse_periods

SPEAKERS = ["Speaker 1", "Quill, Ada", "Speaker 1", "Quill, Ada"]
TEXTS = ["my parcel is late", "which one: the café's?", "yes, since 10:30", "fees & more"]
TIMES = [f"00:00:0{n}.000" for n in range(4)]


def cues(cue, header=""):
    filled = (
        cue.format(n=n, number=n + 1, who=who, text=text)
        for n, (who, text) in enumerate(zip(SPEAKERS, TEXTS, strict=True))
    )
    return header + "\n\n".join(filled) + "\n"


VTT, SRT = "00:00:0{n}.000 --> 00:00:0{n}.900", "00:00:0{n},000 --> 00:00:0{n},900"
FORMS = {
    "zoom.vtt": cues(f"{{number}}\n{VTT}\n{{who}}: {{text}}", "WEBVTT\n\n"),
    "teams.vtt": cues(
        f"NOTE Confidence: 0.9\n\n5f0c-77/1{{n}}-0\n{VTT}\n<v {{who}}>{{text}}</v>",
        'WEBVTT\n\nNOTE duration:"00:00:04"\n\n',
    ).replace("& ", "&amp;\n"),
    "unpadded.vtt": cues("0:0:{n}.0 --> 0:0:{n}.9\n<v {who}>{text}</v>", "WEBVTT\n"),
    "word.txt": cues("0:0:{n}.0 --> 0:0:{n}.9\n{who}\n{text}").replace("\n\n", "\n"),
    "whisperx.vtt": cues("00:0{n}.000 --> 00:0{n}.900\n[{who}]: {text}", "WEBVTT\n\n"),
    "styled.vtt": cues(
        f"{VTT} align:start\n{{who}}: <i>{{text}}</i>",
        "WEBVTT - Call\nKind: captions\n\nSTYLE\n::cue { color: red }\n\n",
    ),
    "a.srt": cues(f"{{number}}\n{SRT}\n{{\\an8}}{{who}}: {{text}}".replace("{\\an8}", "{{\\an8}}")),
    "unnumbered.srt": cues(f"{SRT}\n{{who}}: {{text}}"),
    "spaced.srt": cues(f"{{number}}\n\n{SRT}\n\n{{who}}: {{text}}".replace("}\n\n0", "}\n0")),
    "a.sbv": cues("0:00:0{n}.000,0:00:0{n}.900\n{who}: {text}"),
    "whisper.log": cues(f"[{VTT}]  {{who}}: {{text}}").replace("\n\n", "\n"),
}


@pytest.mark.parametrize("renamed", [None, "call.txt", "call", "call.csv"])
@pytest.mark.parametrize("name", FORMS)
def test_a_cue_is_a_record_with_its_speaker_and_time(read, name, renamed):
    records = read(renamed or name, FORMS[name], group_column="speaker", time_column="time")
    assert (records.texts, records.groups, records.times) == (TEXTS, SPEAKERS, TIMES)
    assert len(records.notes) == 1


@pytest.mark.parametrize("name", ["zoom.vtt", "teams.vtt", "a.srt"])
@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.replace("\n", " \r").encode("utf-16"),
        lambda text: gzip.compress(f"\n\n{text}\n{text}".encode()),
    ],
)
def test_transcript_may_be_saved_again(write, name, save):
    chunks = list(read_chunks(write(name, save(FORMS[name])), chunk_size=2))
    assert [chunk.texts for chunk in chunks[:2]] == [TEXTS[:2], TEXTS[2:]]
    assert "Skipped" not in " ".join(chunks[0].notes)


def vtt(*texts):
    return "WEBVTT\n" + "".join(f"\n{VTT.format(n=n)}\n{text}\n" for n, text in enumerate(texts))


def test_one_colon_makes_no_speaker(read):
    texts = ["Note: it is late", "[Music]", "so I called", "", "and they said: wait"]
    records = read("a.vtt", vtt(*texts))
    assert (records.texts, set(records.columns["speaker"])) == (texts, {""})


def test_speaker_holds_for_a_whole_turn(read):
    records = read("a.vtt", vtt("Ada: it is", "late", "Bo: I see", "and so: wait", "Ada: no"))
    assert records.columns["speaker"] == ["Ada", "Ada", "Bo", "Bo", "Ada"]
    assert records.texts == ["it is", "late", "I see", "and so: wait", "no"]


def test_two_voices_in_a_cue_are_two_records(read):
    records = read("a.vtt", vtt("<v Ada>it is\nlate</v>\n<v.loud Bo>I see"))
    assert (records.texts, records.columns["speaker"]) == (["it is late", "I see"], ["Ada", "Bo"])


def test_rolling_captions_give_each_line_once(read):
    first, second = "it<00:00:00.500><c> is</c>", "very<00:00:02.500><c> late</c>"
    records = read("a.vtt", vtt(f" \n{first}", "it is\n ", f"it is\n{second}", "very late\n "))
    assert records.texts == ["it is", "very late"]
    assert "Skipped 2 cues" in records.notes[1]


@pytest.mark.parametrize("name", ["zoom.vtt", "a.srt"])
def test_broken_cue_is_counted(read, name):
    records = read(name, FORMS[name].replace("00:00:01", "00:0x:01"))
    assert records.texts == [TEXTS[0], *TEXTS[2:]]
    assert "outside any cue (first: line" in records.notes[1]


def test_damaged_transcript_is_refused(read):
    with pytest.raises(TopicGraphError, match="looks like a transcript, but has 8 lines"):
        read("a.vtt", FORMS["zoom.vtt"].replace("-->", "=>"))


def test_folder_has_each_recording_once_under_the_day_in_its_name(write, tmp_path):
    write("GMT20250303-091400_Recording.transcript.vtt", FORMS["zoom.vtt"])
    write("2025-03-04 call.vtt", FORMS["whisperx.vtt"])
    write("2025-03-04 call.srt", FORMS["a.srt"])
    write("2025-03-04 call.txt", "\n".join(TEXTS))
    write("2025-03-04 call.json", "{}")
    records = read_file(tmp_path, group_column="speaker", time_column="time")
    assert (records.texts, records.groups) == (TEXTS * 2, SPEAKERS * 2)
    assert parse_periods(records.times).starts == [date(2025, 3, 3), date(2025, 3, 4)]
    assert "Skipped 2 files, a README or a transcript's copy" in " ".join(records.notes)
