import pytest

from fliplog.records.reading.fields.dates import iso_date

DATES = {
    "2019": (
        "Denmark 2019|Mar del Plata 2019|2019 Mar del Plata|Viña del Mar 2019|Marseille 2019"
        "|Junior Cup, round 3, 2019|Jan Smit Cup 2019|3 jui 2019|2019年|2019.??.??"
        "|May 2019, round 3|May/June 2019|3-5 May 2019|May 3-5, 2019|3 May - 2 June 2019"
        "|Round 7, 3 May 2019|10 to 12 May 2019|12 & 14 Mar 2019|Monday 2019|noon 04/03/ 2019 CET"
    ),
    "2019-05": "May 2019|2019 May|mai 2019|2019年5月",
    "2019-05-03": (
        "3rd of May, 2019|3. Mai 2019|3 de mayo de 2019|3 mag 2019|3 mei 2019|3 de maio de 2019"
        "|03-May-2019|03MAY2019|2019 May 3|mar. 3 mai 2019|2019年5月3日|2019년 5월 3일"
        "|Fri May 3 23:33:18 2019|Friday, May 3, 2019|3 May 2019 00:30 CET"
    ),
    "2019-09-03": "3 set 2019|3 set 2019 18:30|3 sept. 2019",
    "2019-08-03": "3 août 2019|Sat Aug 3 12:33:18 +0100 2019",
    "2019-02-01": "1er février 2019|\uff12\uff10\uff11\uff19/2/1",
    "": "3 May|last spring|5/3/19",
}


@pytest.mark.parametrize("iso", DATES)
def test_a_date_is_read_as_far_as_it_is_certain(iso):
    forms = DATES[iso].split("|")
    assert {form: iso_date(form) for form in forms} == dict.fromkeys(forms, iso)
