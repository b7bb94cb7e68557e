import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tailorbird.v1.resume_pb2 import Detail, Person
from tailorbird_common.model.masking import Mask
from tailorbird_common.resume.walk import all_lines
from tests.interviewer.practice import Practice, role
from tests.interviewer.test_roles import replies
from tests.parser.structure.support import parse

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
        "03 2019-2021, then 09-2021 to 01.2022-03.2023; 0.05 100 200",
        "Engineer @Google, using @Transactional and @angular/core",
        "Commercial Credit Certificate 0812345",
        "Harbor Grill Ltd runs Booking.com and Socket.io",
        "Single sign-on for 20 years of records",
    ],
)
def test_the_work_itself_is_not_hidden(text):
    assert Mask(PERSON).hide(text) == text


@pytest.mark.parametrize(
    ("name", "text", "sent"),
    [
        ("王晓明", "大家叫我晓明，晓明天天值班", "大家叫我*，*天天值班"),
        ("王晓明", "Xiaoming Wang, WANG Xiao-Ming or xiaoming", "*, * or *"),
        ("欧阳文静", "文静负责 ouyangwenjing", "*负责 *"),
        ("张伟", "叫我小伟，Wei 或 Zhang Wei；伟大的产品", "叫我*，* 或 *；伟大的产品"),
        ("李胜利", "胜利带队取得胜利", "*带队取得胜利"),
        ("李安", "An audit of compliance, by Li An", "An audit of compliance, by *"),
        ("José García", "Jose Garcia, or garcia", "*, or *"),
        ("Jose Garcia", "José García's team", "*'s team"),
        ("José García", "See josegarcia.net and josegarciadesign.co", "See *.net and *.co"),
        ("Maya Chen", "they said maya, you lead it", "they said *, you lead it"),
        ("Maya Chen", "Maya Chen. Skills: Blender, Maya", "*. Skills: Blender, Maya"),
        ("Ruby Grant", "Won a grant to teach Ruby on Rails", "Won a grant to teach Ruby on Rails"),
        ("Maya Chen", "I post as @night_owl88, 微信：owl_1988", "I post as *, *"),
        ("", "I'm Dana Whitfield, 415 555 0100, a Line Cook", "I'm *, *, a Line Cook"),
        (
            "",
            "Supervisor: Tom O'Hara (Store Manager), 07700 900123",
            "Supervisor: * (Store Manager), *",
        ),
        ("", "Harbor Grill Ltd, 020 7946 0958", "Harbor Grill Ltd, *"),
        ("", "我叫王芳，电话13800138000，应聘会计", "我叫*，电话*，应聘会计"),
        ("", "证明人：李建华 经理 010-62345678", "证明人：* 经理 *"),
    ],
)
def test_a_name_is_hidden_however_it_is_written(name, text, sent):
    mask = Mask(Person(name=name))
    hidden = mask.hide(text)
    assert re.sub(r"\[\[P\d+\]\]", "*", hidden) == sent
    assert mask.restore(hidden) == text


@pytest.mark.parametrize(
    ("section", "private", "kept"),
    [
        (
            "References\nDr. Helen Okafor\nHead of Finance, Northwind\n020 7946 0958\n"
            "Tomasz Wrobel, Store Manager",
            ["Helen", "Okafor", "7946", "Wrobel"],
            ["Head of Finance", "Store Manager"],
        ),
        ("推荐人\n李建华 财务经理\n电话：010-62345678", ["李建华", "6234"], ["财务经理"]),
    ],
)
def test_a_resumes_referees_are_hidden(section, private, kept):
    job = "Accountant, Northwind, 2019 - 2023\n- Closed the books each month."
    resume = parse(f"Maya Chen\nmaya@example.com\n\nExperience\n{job}\n\n{section}")
    sent = str(Mask(resume.person).hide([line.text for line in all_lines(resume)]))
    assert [word for word in private if word in sent] == []
    assert [word for word in [*kept, "Accountant, Northwind"] if word not in sent] == []


def test_another_mask_that_hides_the_same_data_restores_the_same_reply():
    data = {"lines": ["Will, 张三 and a@example.com", "Neill at willoneill.net"]}
    sent, later = Mask(PERSON).hide(data), Mask(PERSON)
    later.hide(data)
    assert later.restore(sent) == data


@settings(derandomize=True, max_examples=200)
@given(st.lists(st.sampled_from(["Will", "张三", "a@example.com", "男", " ", "x", "5", "/", "\t"])))
def test_restoring_undoes_hiding(parts):
    mask, value = Mask(PERSON), {"lines": ["".join(parts)]}
    assert mask.restore(mask.hide(value)) == value


async def test_a_name_and_phone_in_a_roles_description_reach_no_model(scripted_model):
    scripted_model.script = replies()
    described = role("Zookeeper, 4 years. I'm Dana Whitfield, 415 555 0100")
    await Practice(described, settings=scripted_model.settings()).ask()
    sent = " ".join(request.text for request in scripted_model.requests)
    assert "Zookeeper" in sent
    assert [word for word in ("Dana", "Whitfield", "0100") if word in sent] == []
