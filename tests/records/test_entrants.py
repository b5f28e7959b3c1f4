"""Sheets of entrants that are understood or refused, and files of openings."""

import pytest

from fliplog.records.reading import RecordError
from fliplog.records.reading.entrants import EntrantRow, read_entrants, read_openings

HEADER = "name,protocol,command\n"


@pytest.fixture
def saved(tmp_path):
    def save(text):
        (tmp_path / "sheet").write_text(text, encoding="utf-8")
        return tmp_path / "sheet"

    return save


@pytest.mark.parametrize(
    "text",
    [
        "Student Name,UTORid,protocol,command\nDavid Example,david,lab,./a\n",
        "Name;Login;protocol;command\nDavid Example;david;lab;./a\n",
        "david,lab,./a\n",
        "| name | protocol | command |\n|---|---|---|\n| david | lab | ./a |\n",
    ],
)
def test_a_roster_is_read_by_its_column_of_agent_ids(saved, text):
    assert read_entrants(saved(text)) == [EntrantRow("david", "lab", ["./a"])]


@pytest.mark.parametrize(
    "text",
    [
        "ada\nbot\ncy\n",
        "name\nbot\nteam\ncy\n",
        "ada,late\nstudent,ok\ncy,ok\n",
        "bot,lab,./a\nada,lab,program\ncy,gtp,agent\n",
        'name,remark\nada,"late\nbut here now"\nbot,\ncy,\n',
    ],
)
def test_an_entrant_that_is_named_like_a_heading_is_entered(saved, text):
    assert len(read_entrants(saved(text))) == 3


def test_passing_over_the_name_column_gets_a_warning(saved):
    warnings = []
    path = saved("name,id,pronouns\nAnn Example,17,she/her\n")
    assert read_entrants(path, lambda _, text: warnings.append(text)) == [EntrantRow("17")]
    assert "column 'id'" in warnings[0]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("name,protocol,path\nada,lab,a\n", "column 'path', but no column is headed `command`"),
        ("name,how\nada,python3 a.py\n", "column 'how', but no column is headed `command`"),
        ("name,protocol,how\nada,lab,a\n", "no column is headed `command`"),
        ("ada,./a\n", "line 1: the command is in the protocol's place"),
        ("Who,Age,protocol,command\nada,20,lab,a\n", "headings are 'Who', 'Age'"),
        ("name,protocol,command,Command\nada,lab,a,b\n", "more than one column 'command'"),
        (HEADER + "ada,lab,.\\ada\\reversi\n", "line 2: the command has backslashes"),
        (HEADER + "ada,lab,python3 \u201cmy bot.py\u201d\n", "curly"),
        (HEADER + "ada,lab,make && ./a\n", "&&"),
        (HEADER + "#NAME?,lab,./a\nbo,lab,./b\n", "line 2: the name is #NAME"),
        (HEADER + "ada,lab,#REF!\n", "the command is #REF!"),
        (HEADER + 'ada,lab,"./a\nbo,lab,./b\n', "line 2 is not closed"),
        ('name,remark\nada,"late\nbo,ok\ncy,13"\ndi,ok\n', "quotation mark on line 2"),
        (HEADER + 'ada,lab,"./my bot" --fast\n', "line 2: the row is not CSV"),
        ("bot\nada\n", "line 1: bot may be a heading or an entrant"),
        ("ada,lab,./a\n" + HEADER + "zed,lab,./z\n", "line 1: ada looks like an entrant"),
    ],
)
def test_a_sheet_that_cannot_mean_what_it_says_is_refused(saved, text, cause):
    with pytest.raises(RecordError, match=cause):
        read_entrants(saved(text))


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("./my\\ bot", ["./my bot"]),
        ("sh -c 'cd a && ./b \\n'", ["sh", "-c", "cd a && ./b \\n"]),
        ("./Ada\u2019s/bot", ["./Ada\u2019s/bot"]),
    ],
)
def test_what_a_command_quotes_or_escapes_is_kept(saved, command, words):
    assert read_entrants(saved(f"{HEADER}ada,lab,{command}\n"))[0].command == words


def test_only_a_command_needs_to_be_unicode(tmp_path):
    (path := tmp_path / "sheet").write_text("Student,login\nSøren,sk\n", "cp1252")
    assert read_entrants(path) == [EntrantRow("sk")]
    path.write_text(f"{HEADER}sk,lab,./søren\n", "cp1252")
    with pytest.raises(RecordError, match="save the file as UTF-8"):
        read_entrants(path)


def test_openings_are_spelled_as_the_moves_of_games_are(saved):
    path = saved("\uff46\uff15\uff44\uff16\n\"['f5', 'f6']\"\n1. f5 f4\n")
    assert read_openings(path, 8, 9) == ["f5d6", "f5f6", "f5f4"]


@pytest.mark.parametrize("line", ["37 43", "#NAME?"])
def test_a_line_that_is_no_opening_is_named(saved, line):
    with pytest.raises(RecordError, match="line 2: "):
        read_openings(saved(f"f5d6\n{line}\n"), 8, 9)
