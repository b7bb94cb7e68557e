"""From the tagger's chances to whole names."""

from tailorbird_scorer.posting import analyze_posting
from tailorbird_scorer.posting.items import read_items
from tailorbird_scorer.posting.tagger.model import Kind, load_tagger


def test_a_doubtful_character_does_not_cut_a_name_in_two():
    text = "天猫店长\n任职要求：\n1、3年以上天猫运营经验，操盘过年销千万级店铺\n2、熟悉直通车"
    tags = load_tagger().tag(text)
    for kinds, (start, end) in zip(tags.kinds, tags.places.tolist(), strict=True):
        if start >= 0 and text.index("操盘") < end <= text.index("\n2"):
            chance = 0.2 if text[start:end] == "销" else 0.8
            kinds[:] = 0
            kinds[[Kind.NONE, Kind.SKILL]] = 1 - chance, chance
    names = [
        item.text[at.start : at.end] for item in read_items(text, tags) for at in item.entities
    ]
    assert "操盘过年销千万级店铺" in names


def test_a_known_skill_is_kept_beside_a_sure_one_and_a_class_is_not_asked_twice():
    asks = "1、熟悉Kafka、RocketMQ、RabbitMQ中至少一种消息队列；\n2、有高并发、分布式系统设计经验；"
    names = [at.name for at in analyze_posting("", f"后端工程师\n任职要求：\n{asks}").requirements]
    assert {"高并发", "Kafka"} <= set(names)
    assert "消息队列" not in names


def test_a_company_keeps_the_last_word_of_its_name():
    text = "Line Cook - The Alder Room\nWe're a busy bistro.\nRequirements\n- Knife skills, HACCP"
    assert analyze_posting("", text).company == "The Alder Room"
