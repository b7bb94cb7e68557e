import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tailorbird.v1.resume_pb2 import Detail, Person
from tailorbird_common.model.masking import Mask

PERSON = Person(
    name="Will O'Neill 张 三",
    details=[
        Detail(kind="DETAIL_KIND_PHONE", value="+44 20 7946 0958"),
        Detail(kind="DETAIL_KIND_LINK", value="willoneill.net"),
        Detail(kind="DETAIL_KIND_PERSONAL", value="男"),
        Detail(kind="DETAIL_KIND_PERSONAL", value="山东济南"),
        Detail(kind="DETAIL_KIND_LOCATION", value="Leeds"),
    ],
)


@pytest.mark.parametrize(
    ("text", "private"),
    [
        ("NEILL and Neill", "eill"),
        ("由张三负责", "张三"),
        ("Call 020-7946-0958", "020"),
        ("See willoneill.net", "oneill"),
        ("男 | 山东济南人", "济南"),
        ("邮箱a.b@example.com。", "a.b"),
        ("Code at github.com/someone/tool.", "someone"),
        ("+44 20 7946 0000", "7946"),
        ("电话138 0013 8000", "0013"),
        ("11010119900307123X", "1990"),
        ("Lives at 12 Harbour View Road", "Harbour"),
        ("住在中山北路100号", "中山北"),
        ("Date of birth: 3 March 1990", "1990"),
        ("Marital status: Married", "Married"),
        ("籍贯：河北保定 民族：回 政治面貌：群众", "保定"),
        ("本人为中共党员", "党员"),
        ("1990年3月出生，5年经验", "1990"),
        ("生于1990年，5年经验", "1990"),
        ("籍贯湖南长沙，5年经验", "长沙"),
        ("湖南长沙人，5年经验", "长沙"),
        ("土家族，群众，5年经验", "土家"),
        ("土家族，群众，5年经验", "群众"),
        ("Born 12 March 1990. Married.", "March"),
        ("Born 12 March 1990. Married.", "Married"),
    ],
)
def test_private_details_are_hidden(text, private):
    assert private not in Mask(PERSON).hide(text)


@pytest.mark.parametrize(
    "text",
    [
        "It will cut p95 from 850 ms to 210 ms in 2019-2022, in Leeds",
        "Served 12,000,000 requests with ASP.NET/C# and Node.js",
        "负责男装门店，销售额增长1200万元",
        "2019年生产线改造，服务群众300人，推广民族品牌",
        "Single sign-on for 20 years of records",
    ],
)
def test_the_work_itself_is_not_hidden(text):
    assert Mask(PERSON).hide(text) == text


@settings(derandomize=True, max_examples=200)
@given(st.lists(st.sampled_from(["Will", "张三", "a@example.com", "男", " ", "x", "5", "/", "\t"])))
def test_restoring_undoes_hiding(parts):
    mask, value = Mask(PERSON), {"lines": ["".join(parts)]}
    assert mask.restore(mask.hide(value)) == value
