import random

from knowledge.explain.similarity import most_similar, possible_lengths


def test_both_texts_must_have_twelve_characters():
    assert list(possible_lengths("x" * 11)) == []
    assert list(possible_lengths("x" * 12)) == [12, 13, 14, 15, 16, 17]


def test_the_threshold_is_85_percent():
    assert most_similar("abcdefghijklmnopqrst", ["abcdefghijklmnopq123"]) == "abcdefghijklmnopq123"
    assert most_similar("abcdefghijklmnopqrst", ["abcdefghijklmnop1234"]) is None


def test_the_closest_of_many_long_passages_wins():
    chance = random.Random(1)
    words = ["shelf", "loan", "member", "book", "desk", "fine", "return", "queue", "card", "stamp", "late", "due"]
    passages = [" ".join(chance.choices(words, k=60)) for _ in range(300)]
    assert most_similar(passages[123].replace("book", "books", 2), passages) == passages[123]


def test_chinese_is_compared_by_character():
    assert most_similar("把订单写入数据库之前先加锁", ["把订单写入数据库以前先加锁", "把日志写入文件"]) == (
        "把订单写入数据库以前先加锁"
    )
