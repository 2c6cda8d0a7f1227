"""The words with which people praise and blame, and the quality that each of them judges."""

from functools import cache

import regex

# For each language, the endings that a word may take, and then a line for each quality. The first
# is that of the words that judge a thing as a whole. A dash stands for a quality with no good name.
# The second is satisfaction, and the last but one recommendation.
_WORDS = {
    "en": r"""(?:s|e?d|ing|ly|e?r|e?st)?
        overall impression: good great excellent amazing awesome best perfect nice fantastic fine
            wonderful love loving lovely superb outstanding brilliant fabulous terrific incredible
            exceptional enjoy enjoyable pleasant decent bad terrible awful worst worse horrible
            useless hate dislike dreadful mediocre unpleasant rubbish crap lousy favou?rite
        satisfaction: happy unhappy satisfied dissatisfied pleased impressed impressive delighted
            disappoint disappointment frustrating annoying
        attitude: friendly unfriendly helpful unhelpful polite impolite rude courteous attentive
            welcoming caring unprofessional
        speed: fast quick slow speedy sluggish
        ease of use: easy easier difficult intuitive confusing
        cleanliness: clean dirty spotless filthy immaculate
        price: cheap expensive overpriced pricey affordable inexpensive reasonable
        noise: quiet noisy loud peaceful
        comfort: comfortable uncomfortable comfy co[sz]y
        size: small tiny spacious cramped roomy huge large
        crowding: crowded overcrowded uncrowded
        taste: delicious tasty bland yummy tasteless stale
        looks: beautiful gorgeous ugly stylish elegant sleek shabby
        durability: sturdy flimsy durable
        recommendation: recommend
        -: interesting boring fun informative entertaining useful convenient reliable unreliable
            poor
    """,
    "de": r"""(?:e?st|er)?(?:e[mnrs]?)?
        gesamteindruck: gut toll super prima klasse schön best perfekt hervorragend ausgezeichnet
            großartig wunderbar fantastisch exzellent angenehm nett schlecht schrecklich furchtbar
            katastrophal mies schlimm mangelhaft
        zufriedenheit: zufrieden unzufrieden begeistert enttäuscht enttäuschend
        umgangston: freundlich unfreundlich hilfsbereit höflich unhöflich zuvorkommend aufmerksam
        tempo: schnell langsam
        bedienbarkeit: kompliziert umständlich übersichtlich unübersichtlich
        sauberkeit: sauber schmutzig dreckig unsauber
        preis: günstig billig teuer teur überteuert preiswert
        lärm: ruhig laut leise hellhörig
        komfort: bequem unbequem gemütlich komfortabe?l
        größe: klein winzig geräumig eng groß
        geschmack: lecker köstlich fad
        empfehlung: empfehlen empfehlenswert weiterempfehlen
        -: interessant langweilig hochwertig zuverlässig praktisch
    """,
    "es": r"""(?:[oae]s?|ísim[oa]s?)?
        impresión general: buen excelente genial perfect fantástic maravillos estupend increíble
            agradable encantó encanta mejor mal pésim horrible terrible peor
        satisfacción: satisfech insatisfech content decepcionad decepcionante
        amabilidad: amable simpátic antipátic groser servicial atent maleducad
        rapidez: rápid lent
        facilidad: fácil difícil
        limpieza: limpi suci impecable
        precio: barat car económic
        ruido: tranquil ruidos silencios
        comodidad: cómod incómod acogedor
        tamaño: pequeñ ampli espacios diminut
        sabor: delicios sabros ric insípid
        recomendación: recomiend recomendable recomendaría
        -: bonit hermos fe[oa] interesante aburrid
    """,
    "fr": r"""(?:e|ne|le)?s?
        impression générale: bon excellent super parfait génial magnifique agréable formidable
            meilleur mauvais nul horrible médiocre pire désagréable
        satisfaction: satisfait insatisfait ravi content déçu décevant
        amabilité: aimable sympathique sympa accueillant serviable impoli souriant chaleureu(?:x|se)
        rapidité: rapide lent
        facilité: facile difficile
        propreté: propre sale impeccable
        prix: cher chère abordable
        bruit: calme bruyant silencieu(?:x|se)
        confort: confortable inconfortable
        taille: petit minuscule spacieu(?:x|se)
        goût: délicieu(?:x|se) fade savoureu(?:x|se)
        recommandation: recommand déconseill
        -: beau belle joli intéressant ennuyeu(?:x|se) pratique
    """,
    "it": r"""(?:issim|h)?[oaei]
        impressione generale: buon ottim eccellent perfett fantastic splendid meraviglios piacevol
            miglior cattiv pessim orribil terribil peggior scars
        soddisfazione: soddisfatt insoddisfatt delus deludent
        cortesia: gentil cordial cortes scortes maleducat
        velocità: veloc rapid lent
        facilità: facil difficil
        pulizia: pulit sporc
        prezzo: economic costos
        rumore: tranquill rumoros silenzios
        comodità: comod scomod confortevol accoglient
        dimensioni: piccol spazios ampi
        gusto: delizios gustos squisit
        raccomandazione: consigli consigliat sconsigli
        -: bell brutt interessant noios
    """,
    "nl": r"""(?:e|er|ste?)?
        algemene indruk: goed prima geweldig uitstekend perfect fantastisch super fijn leuk slecht
            verschrikkelijk vreselijk matig waardeloos
        tevredenheid: tevreden ontevreden teleurgesteld teleurstellend
        bejegening: vriendelijk onvriendelijk behulpzaam behulpzame onbeleefd gastvrij
        snelheid: snel snelle traag trage langzaam
        gemak: makkelijk gemakkelijk moeilijk
        netheid: schoon schone vies vieze netjes
        prijs: goedkoop goedkope duur dure
        geluid: rustig lawaaierig gehorig
        comfort: comfortabel oncomfortabel gezellig
        grootte: klein ruim krap
        smaak: lekker heerlijk
        aanbeveling: aanrader aanbevelen
        -: mooi prachtig lelijk interessant saai handig
    """,
    "pt": r"""(?:[oa]s?|s|íssim[oa]s?)?
        impressão geral: bom boa bons ótim excelente perfeit fantástic maravilhos incrível adorei
            agradável melhor ruim péssim horrível terrível pior
        satisfação: satisfeit insatisfeit decepcionad decepcionante
        simpatia: simpátic atencios educad prestativ grosseir
        rapidez: rápid lent
        facilidade: fácil difícil
        limpeza: limp suj impecável
        preço: barat car
        barulho: tranquil barulhent silencios
        conforto: confortável desconfortável aconchegante
        tamanho: pequen espaços[oa] ampl
        sabor: delicios gostos[oa] saboros
        recomendação: recomend
        -: bonit lind fei interessante chat[oa]
    """,
    "zh": r"""
        总体印象: 不错 不錯 很好 非常好 挺好 不好 最好 很棒 太棒了 非常棒 完美 出色 优秀 喜欢
            喜歡 好评 很差 太差 差评 差劲 糟糕 一般 垃圾 愉快
        满意度: 满意 滿意 失望 开心
        服务态度: 友好 友善 热情 熱情 周到 礼貌 冷漠 粗鲁 乐于助人 贴心
        速度: 很快 太慢 很慢 快速 迅速
        便利性: 方便 便利 好用 难用
        卫生: 干净 乾淨 整洁 很脏 太脏 肮脏 一尘不染
        价格: 便宜 实惠 划算 很贵 太贵 昂贵 超值
        噪音: 安静 安靜 很吵 太吵 嘈杂
        舒适度: 舒适 舒適 舒服
        大小: 很小 太小 很大 宽敞 狭小
        味道: 好吃 难吃 美味 可口
        推荐意愿: 推荐 推薦
        -: 漂亮 好看 难看 有趣 无聊
    """,
}
LANGUAGES = frozenset(_WORDS)
_LINE = regex.compile(r"^\s*([^:\n]+): ", regex.MULTILINE)


class Judgements:
    """Finds the words of judgement of some languages. Those without a list add none.

    Attributes:
        overall: Each language's name for what "good" and "bad" judge.
        qualities: The names of all else that is judged, such as "cleanliness".
        verdicts: The names of those that sum a whole experience up.
    """

    def __init__(self, languages: tuple[str, ...]) -> None:
        self.overall: list[str] = []
        self.verdicts: list[str] = []
        self._names: list[str] = []
        groups = []
        for code in filter(LANGUAGES.__contains__, languages):
            endings, *lines = _LINE.split(_WORDS[code])
            self.overall.append(lines[0])
            self.verdicts += [lines[0], lines[2], lines[-4]]
            self._names += [name.strip("-") for name in lines[::2]]
            edge = "" if code == "zh" else r"\b"
            for words in lines[1::2]:
                groups.append(f"{edge}({'|'.join(words.split())}){endings.strip()}{edge}")
        self.qualities = [name for name in self._names if name and name not in self.overall]
        self._pattern = regex.compile("|".join(groups) or "(*FAIL)")

    def first_in(self, text: str) -> str | None:
        """The stem of the first word of judgement in ``text``."""
        found = self._pattern.search(text.lower())
        return found[found.lastindex or 0] if found else None

    def quality(self, word: str) -> str | None:
        """The name of what a word of judgement judges, which may be ``""``; for others ``None``."""
        found = self._pattern.fullmatch(word.lower())
        return self._names[(found.lastindex or 0) - 1] if found else None


@cache
def judgements(*languages: str) -> Judgements:
    return Judgements(languages)
