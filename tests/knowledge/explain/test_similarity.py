import pytest

from knowledge.explain.similarity import possible_lengths, words_of


def test_both_texts_must_have_twelve_characters():
    assert list(possible_lengths("x" * 11)) == []
    assert list(possible_lengths("x" * 12)) == [12, 13, 14, 15, 16, 17]


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("the overnight returns trolley", "overnight return trolleys"),
        ("lock first, then write", "lock first then write"),
        ("把订单写入数据库之前先加锁", "把订单写入数据库以前先加锁"),
    ],
)
def test_grammar_makes_no_difference(one, other):
    assert words_of(one) == words_of(other)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("serialize order", "deserialize order"),
        ("同步写入订单数据库的处理流程", "异步写入订单数据库的处理流程"),
        ("把订单序列化之后写入队列", "把订单反序列化之后写入队列"),
        ("сериализация заказа", "десериализация заказа"),
        ("when retries >= limit", "when retries <= limit"),
        ("templates in c++ code", "templates in c# code"),
        ("plain http transport", "plain https transport"),
    ],
)
def test_one_character_can_change_the_meaning(one, other):
    assert words_of(one) != words_of(other)
