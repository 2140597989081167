"""What a column's header, or a file's name, says about its role."""

import re
from dataclasses import dataclass
from functools import lru_cache
from os.path import commonprefix


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


# How surely a word names the truth. "Expected" outranks "actual", which is the output in test reports.
_TRUTH = {
    **dict.fromkeys(
        word_set("true truth gold golden ground groundtruth gt ytrue ytest solution 真实 真值 正确答案 金标准 真實"),
        5.0,
    ),
    **dict.fromkeys(word_set("expected reference ref references wahr 参考 期望"), 4.5),
    **dict.fromkeys(
        word_set(
            "actual actuals obs observed real human manual annotation annotated pathology "
            "histopathology biopsy expert verified 实际 實際 标注 人工 实测 观测 专家 病理 审核 复核"
        ),
        4.0,
    ),
    **dict.fromkeys(word_set("label labels target targets y 标签 標籤 目标"), 2.5),
    **dict.fromkeys(word_set("class classes category outcome tag tags diagnosis 类别 分类 类型 诊断"), 2.0),
    **dict.fromkeys(word_set("correct answer original 正确 答案"), 1.0),
    **dict.fromkeys(word_set("aktual asli sebenarnya gerçek gercek rzeczywista tatsächlich"), 4.0),
    **dict.fromkeys(word_set("reale réel réelle verdadeiro verdadero vrai"), 4.0),
    **dict.fromkeys(word_set("clase classe etiqueta étiquette kelas klasse"), 2.0),
}
_PREDICTION = word_set(
    "pred preds predict predicts predicted prediction predictions ypred yhat hat hyp hypothesis guess guessed "
    "estimate estimated classified inferred inference forecast fitted detected submission proposed scored "
    "预测 預測 识别 推理 判定 予測 vorhersage vorhergesagt prédiction prédit prédite predicho predicha prediccion "
    "predicción predicao predição predito predita previsao previsão previsto prevista predetto prediksi "
    "predykcja tahmin tahmini"
)
_MAYBE_PREDICTION = word_set(
    "output outputs result results response sys map model ai choice classification top1 输出 结果 模型"
)
# These name a role alone or with a word such as "label", but not in manual_gear or 系统版本.
_PEOPLE = word_set("real human manual expert verified 人工 专家 审核 复核")
_MACHINES = word_set("algorithm system machine 算法 机器 系统")
_DONE_BY_ANYONE = word_set("classified detected scored 识别 判定")  # a prediction, unless a person did it
_BEYOND_DOUBT = word_set("true truth groundtruth gt ytrue ytest actual actuals 真实 真值 金标准 真實 实际 實際")
_SCORE = word_set(
    "p pr prob probs proba probas probability probabilities score scores logit logits confidence conf "
    "softmax sigmoid margin likelihood dist posterior 概率 得分 分数 置信度"
)
_ID = word_set(
    "id ids idx index uid uuid guid key rownames rowid row inst filename file fname path image img "
    "sample 样本 编号 序号 文件名"
)
_MODELS = word_set(
    "svm svc forest rf tree dt knn nb bayes lr logreg logistic xgb xgboost lgbm lgb lightgbm catboost gbm "
    "gbdt boost adaboost mlp nn cnn rnn lstm gru bert roberta resnet vgg vit transformer gpt llm llama claude "
    "qwen baseline ensemble model modelo classifier clf epoch run ann trees 模型 基线 随机森林 "
    "逻辑回归 决策树 支持向量机 神经网络 贝叶斯"
)
_FEATURE = word_set("has is index")
_FILLERS = word_set("is has flag status risk of 是 否")
_COUNT = re.compile(
    r"n|counts?|cnt|freq|frequency|num|(?:row|sample|pair)s?_?count|n_?(?:rows|samples)|f0_|_c(?:ol)?\d"
    r"|count(?:_star)?\s*\(.*\)|数量|计数|频数|个数|样本数"
)
_MAYBE_COUNT = re.compile(
    r"0|total|size|len|support|samples|cases|records|pixels|(?:n|num|number|count)[\W_].*|.*[\W_]count|计数项.*|.*数量?"
)
_SAMPLE_WEIGHT = re.compile(r"(?:sample|case|instance)[\W_]*weights?|样本权重")
_WEIGHT = re.compile(r"weights?|wt|权重")

_ROLE_WORDS = frozenset(_TRUTH) | _PREDICTION | _SCORE
_CHINESE = "|".join(
    sorted((word for word in _ROLE_WORDS | _MAYBE_PREDICTION | _ID | _MODELS | _MACHINES if word > "⺀"), key=len)[::-1]
)
_TOKEN = re.compile(rf"{_CHINESE}|[Tt]op[_ -]?1(?!\d)|[A-Z]+(?![a-z])|[A-Z]?[a-zà-ÿ]+|\d+|[^\W\d_]")
_GLUED = re.compile(r"(y?true|actual|gold|predicted|pred)(labels?|class|value)")


@dataclass(frozen=True)
class Hints:
    truth: float  # 0 when the header doesn't speak of it
    prediction: float
    score: bool
    id: bool
    model: bool
    count: bool
    maybe_count: bool
    sample_weight: bool
    weight: bool
    words: frozenset[str]
    rest: str  # what is left without the role words: the name of a class or of a model

    @property
    def is_output(self) -> bool:
        return self.score or self.prediction > 0

    @property
    def surely_truth(self) -> bool:
        """Words such as "gold" and "manual" also name features."""
        return bool(self.truth and self.words & _BEYOND_DOUBT)

    @property
    def subject(self) -> frozenset[str]:
        """The same for is_churned, churn_flag and predicted_churn."""
        return frozenset(stem(word) for word in self.rest.split() if word not in _FILLERS)

    @property
    def names_a_role(self) -> bool:
        roles = self.truth, self.prediction, self.score, self.id, self.count, self.sample_weight, self.weight
        return any(roles)


@lru_cache(maxsize=4096)
def hints(header: str) -> Hints:
    whole = header.strip().lower()
    tokens = [] if len(header) > 80 else [token.lower() for token in _TOKEN.findall(header)]
    tokens = [part for token in tokens for part in _unglued(token)]
    if header.count(" ") > 4:  # a sentence, not a header
        tokens = []
    words = frozenset(tokens)
    truth = max((_TRUTH.get(word, 0.0) for word in words), default=0.0)
    if {"y", "test"} <= words or {"y", "val"} <= words:
        truth = 4.0
    if "correct" in words and truth > 1:
        truth = max(truth, 4.5)
    of_labels = words <= _PEOPLE | _MACHINES or bool(words & (_ROLE_WORDS | _MAYBE_PREDICTION) - _PEOPLE)
    if not of_labels:
        truth = min(truth, 0.5)
    elif words & (_FEATURE | _MODELS | _MACHINES) and not words & _BEYOND_DOUBT:  # as in bert_label
        truth = min(truth, 1.2)
    predicts = words & _PREDICTION - (_DONE_BY_ANYONE if truth >= 4 else set()) and whole != ".hat"  # R's leverage
    may_predict = words & _MAYBE_PREDICTION or (words & _MACHINES and of_labels)
    prediction = 2.0 if predicts else float(bool(may_predict) and truth < 4 and not words & _FEATURE)
    score = bool(words & _SCORE or re.match(r"decision(?:$|.?(?:function|value))", whole))
    maybe_count = bool(_MAYBE_COUNT.fullmatch(whole))
    return Hints(
        truth=0.0 if prediction == 2 or (score and words != {"true", "score"}) else truth,
        prediction=prediction,
        score=score,
        id=bool(words & _ID) and not (truth or prediction or score or "weight" in whole or maybe_count),
        model=(bool(words & _MODELS) and not words & _FEATURE) or bool(re.fullmatch(r"[mv]\d+", whole)),
        count=bool(_COUNT.fullmatch(whole)),
        maybe_count=maybe_count,
        sample_weight=bool(_SAMPLE_WEIGHT.fullmatch(whole)),
        weight=bool(_WEIGHT.fullmatch(whole)),
        words=words,
        rest=" ".join(token for token in tokens if token not in _ROLE_WORDS),
    )


def stem(word: str) -> str:
    return re.sub(r"(?<=[a-z]{3})(?:e?d|e?s|ers?|ing|ulent|al|e)$", "", word)


def _unglued(token: str) -> tuple[str, ...]:
    glued = _GLUED.fullmatch(token)
    return glued.groups() if glued else (re.sub("[_ -]", "", token),)


def truth_in_file_name(name: str) -> float:
    """Positive for names such as gold.txt, negative for such as submission.csv."""
    found = hints(re.sub(r"(\.\w{1,7}){1,2}$", "", name).replace(" ", "_")[-80:])
    if found.prediction or found.score or found.model:
        return -1.0 if found.truth < 4 else 1.0
    return 2.0 if "key" in found.words else found.truth * (found.truth > 1)


def class_namings(headers: list[str]) -> list[list[str]]:
    """The classes that headers may stand for: as they are, without shared role words, without all that is shared.

    "Pred High Risk" and "Pred Low Risk" give "High Risk" and then "High"; p0 and p1 give 0 and 1.
    """
    if len(set(headers)) < 2:
        return [headers] * 3
    prefix = commonprefix(headers)
    suffix = commonprefix([header[::-1] for header in headers])[::-1]
    opening = re.match(rf".*(?:[^\w-]|_|{_CHINESE})", prefix)
    start = most = opening.end() if opening else 0
    if all(header[len(prefix.rstrip("0123456789")) :].isdigit() for header in headers):
        most = len(prefix.rstrip("0123456789-"))
        start = most if hints(prefix[start:most]).names_a_role else min(start, most)
    closing = re.search(rf"(?:[\W_]|{_CHINESE}).*", suffix)
    end = len(closing[0]) if closing else 0

    def cut(start: int, end: int) -> list[str]:
        names = [header[start : len(header) - end].strip() for header in headers]
        return names if all(names) else headers

    def is_role(affix: str) -> bool:
        return hints(affix).names_a_role or not any(map(str.isalnum, affix))

    return [headers, cut(start * is_role(prefix[:start]), end * is_role(suffix[len(suffix) - end :])), cut(most, end)]
