import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from topicgraph.text.masking import mask

EMAILS = """ada@example.com
| Ada.Quill+shop@mail.example.co.uk | josé@exämple.de | o'neil@example.org
| ADA@EXAMPLE.COM | ada (at) example.com | ada[at]example[dot]com | ada at example dot com
| ada @ example.com | ada%40example.com | ada＠example.jp | 5551234567@example.net
| ada%40example.nl | ada%2Bshop%40example%2Ecom | ada%2540example.com | ada[at]example.nl
| ada&#64;example.com"""

NUMBERS = """555-0142-99 | 555-0142 | 202-555-0142 | (202) 555-0142 | (202)555-0142 | 202.555.0142
| 2025550142 | +1 202 555 0142 | +1 (202) 555-0142 | 1-800-555-0142 | 1 800 555 0142 | 1-800-FLOWERS
| +44 (0)20 7946 0958 | 020 7946 0958 | 07700 900123 | 06.12.34.56.78 | 06 12 34 56 78
| 030/1234567 | +49 30 123456 | 612 345 678 | 11 2015 4321 | ２０２－５５５－０１４２ | ٠١٢٣٤٥٦٧٨٩
| 202–555–0142 | 202\u00a0555\u00a00142 | (+34) 612345678 | 202 - 555 - 0142
| 4111111111111111 | 4111 1111 1111 1111 | 4111-1111-1111-1111 | 3782 822463 10005
| 2019 2020 1111 1111 | **** **** **** 1234 | xxxx-xxxx-xxxx-1234 | 411111******1111
| GB82 WEST 1234 5698 7654 32 | DE89370400440532013000
| X7K9PQ | x7k9pq | AB3DEF | 4XK2LM | ABC123 | ORD-20240017 | 1Z999AA10123456784 | BK123456
| 4111,1111,1111,1111 | 4111, 1111, 1111, 1111 | 4111_1111_1111_1111 | 3782;822463;10005 | *1234"""

CUED = """confirmation number {QWERTY} | Conf# {HJKLMA} | PNR: {ABCDEF} | record locator is {LMNOPA}
| booking ref {hjkqwz} | booking {AB1234} | order #{48213} | order no. {A-48213} | case {482130}
| my reservation code is {abcde1} | ticket {016 2345678901} | Buchungsnummer: {48213X}
| card ending in {4242} | last 4 digits: {4242} | ?pnr={ABCDE1} | 电话{13800138000}
| pin {4321} | my PIN is {4321} | PIN code: {4 3 2 1} | changed my pin to {2019} | CVV {123}
| sort code {12-34-56} | password {hunter2} | card ending {2019} | Visa {4242} | card no. {4242}
| last four digits of my card are {4242} | card ends in ...{4242}
| 尾号{4242} | 下4桁は{4242}"""

HARMLESS = """$1,234.56 | $1234567 | €1.234.567,89 | 1 234 567 € | 1250000 USD | £25-30 | 1,234,567
| $1000-2000 | 1000-2000 miles | 3.14159265 | 1234567.89 | 1.000.000 | 48000 | 99.5%
| 2024-04-03 | 2024-04-03 10:15 | 2024-04-03T10:15:00+02:00 | 03/04/2024 | 3.4.24 | 03-04-2024 0915
| 21 02 2015 | Feb 21 2015 10:30 | 2019-2020 | 10:15-11:45 | 10.15-11.45 | 2/21/15-2/23/15 | 2h30m
| UA1234 | B61234 | AA 1234 | flight 1234 | flt #1234/5678 | flight 1234 10:30 | UA1234 2/21
| 737MAX | A320neo | COVID19 | iPhone15 | 120MIN | 10.0.19041.1 | seat 23A gate B12 | 24/7
| booking PLEASE | my booking failed | order 3 times | ticket 45mins ago | ticket $12000
| booking 2024-04-03 | confirmation NUMBER | ending in 2024 | account LOCKED | ticket 12000 miles
| thanks @united.So good | @user12ab34 | look at example.com | http://t.co/a1B2c3D4e5
| pin 3 times | pin is blocked | spin 4321 | 2019, 2020, 2021 | card 2024 | card 1500 euros"""


def listed(cases):
    return [case.strip() for case in cases.split("|")]


@pytest.mark.parametrize("frame", ["{}", "Use {}.", "see ({}), thanks\nbye"])
def test_addresses_and_numbers_go_whole(frame):
    for cases, label in (EMAILS, "[email]"), (NUMBERS, "[number]"):
        masked = {case: mask(frame.format(case)).replace("(", "") for case in listed(cases)}
        assert masked == dict.fromkeys(masked, frame.format(label).replace("(", ""))


def test_a_short_code_goes_where_the_text_says_what_it_is():
    for case in listed(CUED):
        cue, code = case.rstrip("}").split("{")
        assert mask(f"{cue}{code} thanks") == f"{cue}[number] thanks"


@pytest.mark.parametrize("frame", ["{}", "It was {}, I think."])
def test_prices_dates_and_flights_stay(frame):
    texts = [frame.format(case) for case in listed(HARMLESS)]
    assert [mask(text) for text in texts] == texts


@settings(max_examples=200, derandomize=True)
@given(st.sampled_from(listed(HARMLESS)), st.sampled_from(["202-555-0142", "4111 1111 1111 1111"]))
def test_a_number_goes_whatever_stands_before_it(harmless, number):
    assert number[-8:] not in mask(f"{harmless} {number}")


@pytest.mark.parametrize(
    "unit",
    ["1", "1 ", "a", "A1", "a@", "a.", "a-", "*", "$1", "ref ", "a dot ", "a%2b", "1111,", "pin "],
)
def test_a_long_run_does_not_stall(unit):
    # Quadratic time would take many minutes here.
    assert mask(unit * 30_000 + " or ada@example.com 1").endswith(" or [email] 1")
