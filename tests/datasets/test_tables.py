import pytest

from topicgraph import TopicGraphError
from topicgraph.datasets import read_file


def test_blank_texts_keep_their_ids_labels_and_dates(read):
    content = "id,text,kind,day\na,card declined,x,1\nb,the of,y ,2\nc,,,3\nd,app crashes,y,4\n"
    records = read("a.csv", content, label_column="kind", group_column="kind", time_column="day")
    assert records.texts == ["card declined", "the of", "", "app crashes"]
    assert (records.ids, records.times) == (list("abcd"), list("1234"))
    assert records.labels == records.groups == ["x", "y", "", "y"]


@pytest.mark.parametrize("text_column", [None, "header"])
@pytest.mark.parametrize(
    "header", ["feedback", "Q1", "What could we do better?", "Comments, if you have any"]
)
@pytest.mark.parametrize(
    "texts",
    [
        ["slow, buggy", "nice", "", "cheap, fast, good; thanks"],
        ["too slow, too dear", "no sound, no picture, no help", "good, mostly", "late"],
        ["fine", "NA", "404", "costs 1,000", 'a 5" screen'],
    ],
)
def test_one_column_keeps_unquoted_commas_and_blank_answers(read, header, texts, text_column):
    content = "\n".join([header, *texts]) + "\n\n"
    assert read("a.csv", content, text_column=text_column and header).texts == texts


@pytest.mark.parametrize(
    ("content", "texts", "note"),
    [
        ("text\nslow,buggy\nnice,cheap\n", ["slow,buggy", "nice,cheap"], "column 'text'"),
        ("Survey of 2024\n\ntext\nslow\n", ["slow"], "line 3"),
        ("id,text\n1,a\n\n,\n2,b\n", ["a", "b"], "2 blank rows"),
        ("id,text,x\n1,a\n2,b,c\n", ["a", "b"], "missing cells of 1 row (line 2)"),
        ("id,text\n1,slow, buggy\n2,b\n", ["slow, buggy", "b"], "extra cells of 1 row"),
        ('id,text\n1,"open\n2,b\n3,c\n', ['"open', "b", "c"], "quote on line 2"),
        ('id,text\n1,"open\n2,b\n3,"c, d"\n', ['"open', "b", "c, d"], "quote on line 2"),
        ('id\ttext\n1\t"Good" phone\n2\tb\n', ['"Good" phone', "b"], "quote on line 2"),
        ('text\n"open\nb\nc\n', ['"open', "b", "c"], "quote on line 2"),
        ('id,text\n1,"Hello\nit broke, again"\n', ["Hello\nit broke, again"], "column 'text'"),
        ("Spring survey\n\nWhat went wrong?\nslow\n", ["slow"], "line 3"),
        ("id,text,wait\n,,(min)\n1,a,5\n2,b,7\n", ["a", "b"], "1 more header row"),
        ("1,card declined\n2,app crashes\n", ["card declined", "app crashes"], "without a header"),
        ("my card was declined\nslow\n", ["my card was declined", "slow"], "without a header"),
        ("Survey, March 2024\nref,words\nA,slow app\n", ["slow app"], "line 2"),
        ('"Q3" report\nid,text\n1,"a\nb"\n', ["a\nb"], "line 2"),
        ('id,text,x\n1,"a, b" ,x\n2,"c\nd" ,y\n', ["a, b", "c\nd"], "column 'text'"),
        ("Q1\nslow\ncomment\nlate\n", ["slow", "comment", "late"], "column 'Q1'"),
        ("pos,fine phone\npos,nice case\n", ["fine phone", "nice case"], "without a header"),
        ("id;text\n1;,id,\n2;,id,\n", [",id,", ",id,"], "column 'text'"),
        ("text\na;text\nb\na;text\n", ["a;text", "b", "a;text"], "column 'text'"),
        (",text\n0,a\n1,b\n", ["a", "b"], "column 'text'"),
        ("Survey,Spring\nOwner,Sales\n\nid,text\n1,a\n", ["a"], "line 4"),
        (
            "Survey\nNr;Antwort\n1;gut, aber teuer\n2;zu langsam\n",
            ["gut, aber teuer", "zu langsam"],
            "line 2",
        ),
        ("text,x,x\na,b,c\n", ["a"], "'x_2'"),
    ],
)
def test_untidy_table_is_read_and_the_choice_is_told(read, content, texts, note):
    records = read("a.csv", content)
    assert records.texts == texts
    assert note in " ".join(records.notes)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("id,text,team\n1,a,x\n2,slow, buggy,y\n", r"more cells .*line 3"),
        ('id,text\n1,"two\nlines"\n2,"cut\nshort', "quote on line 4"),
        ("text,text\na b,c d\n", "'text', 'text_2'"),
        ("subject,body\nmy card was declined,it failed at the till\n", "'subject', 'body'"),
        ("a,b\n1,2\n", "Cannot tell which column"),
        ("id,score\n1,2\n", "Cannot tell which column"),
        ('id,text\n1,"open\n2,b\n3,a 5"\n', "line 2 .* like rows, up to line 4"),
        ('text,kind\nx,good\ny,bad\n"open,bad\na 5",good\n', "line 4 .* like rows"),
    ],
)
def test_ambiguous_table_is_refused_with_the_place(read, content, message):
    with pytest.raises(TopicGraphError, match=message):
        read("a.csv", content)


@pytest.mark.parametrize(
    ("header", "row", "column"),
    [
        ("key,when,Q7", "T-{n},2024-01-05 10:00,the app crashed {n} times", "Q7"),
        ("key,mood,Q7", "{n},Not happy at all,the app crashed {n} times", "Q7"),
        ("key,city,comment", "{n},New York,slow", "comment"),
        ("body,Remarks", "the app crashed {n} times,checked", "body"),
        ("title,text", "the title of {n},the story of {n}", "text"),
        ("编号,城市,意见", "{n},北京,无法登录账户{n}", "意见"),
    ],
)
def test_text_column_is_found_by_name_or_content(read, header, row, column):
    content = "\n".join([header, *(row.format(n=n) for n in range(10))])
    assert read("a.csv", content).notes[0] == f"Took the texts from the column '{column}'."


def test_rare_remarks_do_not_rival_the_text(read):
    content = "Q7,Remarks\n" + "the app crashed again,\n" * 5 + "no sound at all,ask them why\n"
    assert list(read("a.csv", content).columns) == ["Remarks"]


def test_names_match_as_numbers_and_in_any_spelling_of_accents(write, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    write("2024", "Re\u0301ponse  libre,2023,\na,b,c\n")
    records = read_file(2024, text_column="RÉPONSE LIBRE", id_column=2023)
    assert (records.texts, records.ids, records.columns) == (["a"], ["b"], {"column_3": ["c"]})


def test_wrong_column_lists_the_right_ones(read):
    with pytest.raises(TopicGraphError, match=r"mean 'team'\?\n.*label_column .* 'text', 'team'"):
        read("a.csv", "text,team\na,b\n", label_column="teams")


def test_settings_outrank_guesses(read):
    assert read("a.csv", 'id,text\n1,"a\n2,b"\n', separator="comma").texts == ["a\n2,b"]
    assert read("a.csv", "a~b,c\n1~2,3\n", separator="~", text_column="b,c").texts == ["2,3"]
    assert read("a.csv", "text\nslow\n", header_row=0).texts == ["text", "slow"]
    assert read("a.csv", "my card was declined\nslow\n", header_row=1).texts == ["slow"]


def test_cell_may_be_far_longer_than_the_csv_modules_default(read):
    text = "word, " * 200_000
    assert read("a.csv", f'id,text\n1,"{text}"\n2,b\n').texts == [text, "b"]
