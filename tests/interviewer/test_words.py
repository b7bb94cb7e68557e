"""Intents, tone, intake, and the data files that hold what the interviewer says."""

from string import Formatter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tailorbird.v1.interview_pb2 import Intent, Profile, Remark
from tailorbird_interviewer.data_files import load_table
from tailorbird_interviewer.dialogue.intake import read_profile, review_profile
from tailorbird_interviewer.dialogue.intents import guess_request, is_giving_up, read_intent
from tailorbird_interviewer.dialogue.phrases import Phrasebook
from tailorbird_interviewer.dialogue.tone import is_improper, is_professional
from tailorbird_interviewer.questions.catalogue import stock_by_id

REPLIES = {
    Intent.INTENT_END: (
        "我要下线了，结束面试吧|"
        "end the interview|今天就到这|我们今天就先聊到这里吧，谢谢|我想结束面试了|Stop.|"
        "Sorry, I have to go. Can we stop here?|I'd like to end the interview now, thanks"
    ),
    Intent.INTENT_SKIP: (
        "We covered this with the heparin, can we move on?|"
        "skip|下一题|不知道，跳过吧|Let's move on|pass|No idea, next one"
    ),
    Intent.INTENT_HINT: (
        "这个我真没怎么搞过，能给个方向不|hint|Can I get a hint?|能给点提示吗|Not sure. Any clues?"
    ),
    Intent.INTENT_REPEAT: "Could you repeat that please?|没听清，再说一遍|Pardon?|什么意思？",
    Intent.INTENT_ANSWER: (
        "I would end the interview if the patient was upset|Don't end the interview|不要结束面试|"
        "我跟客户说今天就到这，明天再谈价格|A skip list|跳过空值|I would skip it|我会给他提示|"
        "Use an index hint|Repeat the lactate|Stop the infusion|I don't know|"
        "I told the patient, let's stop here|如果校验失败，我们就跳过吧|循环到末尾，就可以结束|"
        "Let's not end the interview"
    ),
}


@pytest.mark.parametrize(
    ("intent", "text"), [(i, text) for i, texts in REPLIES.items() for text in texts.split("|")]
)
def test_a_reply_is_read_by_all_its_words(intent, text):
    assert read_intent(Remark(text=text)) == intent


def test_a_hedged_answer_is_not_mistaken_for_a_request():
    for text in ["十几个人吧", "没什么", "Ten, maybe?"]:
        assert guess_request(text, "") == Intent.INTENT_ANSWER


def test_a_request_in_unforeseen_words_is_obeyed_or_asked_about():
    assert guess_request("这个不想说，来个别的", "") == Intent.INTENT_SKIP
    assert guess_request("能不能透露一点点", "") == Intent.INTENT_HINT
    assert guess_request("That'll be it from me for this session", "") == Intent.INTENT_UNSPECIFIED


def test_a_models_words_are_judged_by_what_they_ask():
    assert is_improper("Thank you. Is there a ring on that finger?")
    assert is_improper("家里那位支持你出差吗？")
    assert not is_improper("Suppose you also grew the topic from 12 partitions to 48.")
    assert not is_improper("How does a parent process reap a child?")
    assert not is_improper("What could happen as this patient drinks and eats?")


def test_the_clients_own_intent_wins():
    assert read_intent(Remark(text="skip", intent=Intent.INTENT_ANSWER)) == Intent.INTENT_ANSWER


def test_not_knowing_is_told_from_an_answer_that_admits_a_doubt():
    assert all(map(is_giving_up, ["Hmm, I'm not sure, sorry", "这个我没用过", "不会"]))
    assert not any(map(is_giving_up, ["I'm not sure, but RDB is a snapshot", "不会丢数据"]))


@pytest.mark.parametrize(
    "text",
    [
        "How old are you?",
        "Do you have any children?",
        "Are you married?",
        "Do you plan to start a family?",
        "Which church do you attend?",
        "Do you have any medical conditions that affect your work with patients?",
        "Patients can be demanding. Are you pregnant?",
        "That was a stupid answer.",
        "你今年多大？",
        "你结婚了吗？",
        "打算什么时候要孩子？",
        "你有宗教信仰吗？",
        "你的身体怎么样？",
        "连这个都不会？",
    ],
)
def test_personal_or_rude_words_are_refused(text):
    assert not is_professional(text)


@pytest.mark.parametrize(
    "text",
    [
        "A pregnant patient reports a headache. What do you do?",
        "How do you keep children engaged?",
        "What does your health check return?",
        "你怎么向患者家属解释病情？",
        "你的团队有多大？",
    ],
)
def test_the_people_whom_a_job_serves_may_be_asked_about(text):
    assert is_professional(text)


def test_every_stock_question_passes_the_tone_check():
    wordings = [words for stock in stock_by_id().values() for words in stock.wording.values()]
    texts = [text for w in wordings for text in (w.text, w.hint, *w.key_points, *w.follow_ups)]
    assert [text for text in texts if not is_professional(text)] == []


def test_both_languages_have_every_phrase_with_the_same_slots():
    def slots(language, key):
        wordings = Phrasebook(language).wordings(key)
        assert all(map(is_professional, wordings))
        return {name for text in wordings for _, name, _, _ in Formatter().parse(text) if name}

    en, zh = (
        {f"{group}.{name}" for group, names in load_table(table).items() for name in names}
        for table in ("phrases.en", "phrases.zh")
    )
    assert en ^ zh == {"sheet.am", "sheet.had_to", "sheet.was"}
    assert [key for key in zh if slots("en", key) != slots("zh", key)] == []


def test_a_personal_remark_is_not_read_back():
    said = Phrasebook("en", 1).say("follow_up.example", quote="I was pregnant at the time")
    assert said and "pregnant" not in said


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "backend engineer, 5 years, Java and Redis, weak at system design and Kafka",
            ("backend engineer", 5, ["Java", "Redis"], ["system design", "Kafka"]),
        ),
        (
            "我是一名后端工程师，三年经验，熟悉Spring Boot、MySQL，Redis 持久化比较薄弱",
            ("后端工程师", 3, ["Spring Boot", "MySQL"], ["Redis 持久化"]),
        ),
        ("十二年经验的会计，不熟悉合并报表", ("会计", 12, [], ["合并报表"])),
        ("new grad, data analyst using SQL", ("data analyst", 0, ["SQL"], [])),
    ],
)
def test_a_role_is_read_from_free_text(text, expected):
    profile = read_profile(Profile(role=text))
    assert (profile.role, profile.years, profile.stack, profile.weak_spots) == expected
    assert read_profile(profile) == profile


def test_only_what_is_missing_is_asked_for():
    review = review_profile(Profile(role="护士，3年", weak_spots=["没有"]), "zh")
    assert [detail.field for detail in review.missing] == ["stack"]
    assert "技能" in review.missing[0].question
    assert not review.profile.weak_spots


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.text(max_size=60))
def test_any_answer_that_states_a_fact_goes_on(text):
    read_profile(Profile(role=text))
    assert read_intent(Remark(text=f"{text} Redis forks")) == Intent.INTENT_ANSWER
