"""Each corpus file's address at its publisher, and its SHA-256."""

from topicgraph.datasets.download import RemoteFile

_GITHUB = "https://raw.githubusercontent.com"
_TREC = "https://cogcomp.seas.upenn.edu/Data/QA/QC"
_GSDMM = f"{_GITHUB}/jackyin12/GSDMM/1b344d9de28faee43ec0df0c3cf7ea57737fe14e/data"
_STACKOVERFLOW = f"{_GITHUB}/jacoxu/StackOverflow/7c207f51e649fff9e4736610b9d44431bb7ccf00/rawText"
_STC2 = f"{_GITHUB}/jacoxu/STC2/34a28c5a8cf2d6e1db300d32f271f6522db3bde5/dataset"
_STTM = f"{_GITHUB}/qiang2100/STTM/5573ed45095c162591f5d82e58e60bb8fd93ed08/dataset"
_POLYAI = f"{_GITHUB}/PolyAI-LDN/task-specific-datasets/57ec275d8078af65b7731c2a98be812d844a6d6b"
_CLINC = f"{_GITHUB}/clinc/oos-eval/828f8093932c8fe6ca7936c3d2e52903b1c523de/data"

BANKING77_TRAIN = RemoteFile(
    "banking77",
    "train.csv",
    f"{_POLYAI}/banking_data/train.csv",
    "b06e26ac675513959a63135f11b94ea7786ed02da65db93a5650d8838cbc664b",
)
BANKING77_TEST = RemoteFile(
    "banking77",
    "test.csv",
    f"{_POLYAI}/banking_data/test.csv",
    "d12d6e3bc4c3103966ae786dc435913c0c563dfa328f5a3646d0e62cfeeb474d",
)
CLINC150_REQUESTS = RemoteFile(
    "clinc150",
    "data_full.json",
    f"{_CLINC}/data_full.json",
    "36923c3705a59e08fe9c3883d8bc2dd966ef93e22cb78ac41171782a698d56e0",
)
CLINC150_DOMAINS = RemoteFile(
    "clinc150",
    "domains.json",
    f"{_CLINC}/domains.json",
    "b947b579d3b8e74b06f93b01083d8efaff2888b43a3e362533bd88a6e1211b3a",
)
TREC_TRAIN = RemoteFile(
    "trec",
    "train_5500.label",
    f"{_TREC}/train_5500.label",
    "9e4c8bdcaffb96ed61041bd64b564183d52793a8e91d84fc3a8646885f466ec3",
)
TREC_TEST = RemoteFile(
    "trec",
    "TREC_10.label",
    f"{_TREC}/TREC_10.label",
    "033f22c028c2bbba9ca682f68ffe204dc1aa6e1cf35dd6207f2d4ca67f0d0e8e",
)
GOOGLENEWS = RemoteFile(
    "googlenews",
    "T",
    f"{_GSDMM}/T",
    "28388aef0bf780e90bbc5bcc022beb1d73836a9216bcd4598145ebc7ca1f618c",
)
STACKOVERFLOW_TEXTS = RemoteFile(
    "stackoverflow",
    "title_StackOverflow.txt",
    f"{_STACKOVERFLOW}/title_StackOverflow.txt",
    "56fdb3932c6a2e35c1943b8a3d3c1cf51901fc1139e51b1587091898ffb22e86",
)
STACKOVERFLOW_LABELS = RemoteFile(
    "stackoverflow",
    "label_StackOverflow.txt",
    f"{_STACKOVERFLOW}/label_StackOverflow.txt",
    "ac6b52afbf696611680f8ea944be682bcdf1979b62fde2b5fa2a9dcc6ab8d7d3",
)
SEARCHSNIPPETS_TEXTS = RemoteFile(
    "searchsnippets",
    "SearchSnippets.txt",
    f"{_STC2}/SearchSnippets.txt",
    "611608df8e343df204acf5826e70fd3e590482d352b2c81bf2a6d37621677603",
)
SEARCHSNIPPETS_LABELS = RemoteFile(
    "searchsnippets",
    "SearchSnippets_gnd.txt",
    f"{_STC2}/SearchSnippets_gnd.txt",
    "03c0c750b699c29fb2c13cfbf62fa5e96a05694da9d5a9bd7fc4367cdd9735c6",
)
STTM_GOOGLENEWS_TEXTS = RemoteFile(
    "sttm",
    "GoogleNews.txt",
    f"{_STTM}/GoogleNews.txt",
    "01b9c21e65ded2f7cf5b30a5474ef6cc84135cb971497a218fb755a09771a780",
)
STTM_GOOGLENEWS_LABELS = RemoteFile(
    "sttm",
    "GoogleNews_LABEL.txt",
    f"{_STTM}/GoogleNews_LABEL.txt",
    "38e4099ef2787a73b56f6ecf42047d3ae4f7072d0bc933449d4970f7047e50dc",
)
STTM_SEARCHSNIPPETS_TEXTS = RemoteFile(
    "sttm",
    "SearchSnippets.txt",
    f"{_STTM}/SearchSnippets.txt",
    "4cee6f82db04e4dde2c4f26aa845910af9adc7b7022a23fee1cabcab877fdec5",
)
STTM_SEARCHSNIPPETS_LABELS = RemoteFile(
    "sttm",
    "SearchSnippets_label.txt",
    f"{_STTM}/SearchSnippets_label.txt",
    "fc68e7645dd28b7d6741dedd5054b46764408aff1834f730d2a222f9c9a1256e",
)
STTM_STACKOVERFLOW_TEXTS = RemoteFile(
    "sttm",
    "StackOverflow.txt",
    f"{_STTM}/StackOverflow.txt",
    "3e9d681e977c0d6d643cc903c121dc83387db3ffb7f2ca5a3e411c610e85e837",
)
STTM_STACKOVERFLOW_LABELS = RemoteFile(
    "sttm",
    "StackOverflow_label.txt",
    f"{_STTM}/StackOverflow_label.txt",
    "fb60f6d82563fd153a01159d085863b95b9dc8bc1866a1ef6d9e764f9c758d33",
)
STTM_BIOMEDICAL_TEXTS = RemoteFile(
    "sttm",
    "Biomedical.txt",
    f"{_STTM}/Biomedical.txt",
    "3adeaa2961a358a2f6b77d7223372cda961473e6f010611efe734ccf9882ee25",
)
STTM_BIOMEDICAL_LABELS = RemoteFile(
    "sttm",
    "Biomedical_label.txt",
    f"{_STTM}/Biomedical_label.txt",
    "8204c1040fc715d8d841d6f9ffba0ec1b15e23ad99d9cf141b0a001dbfc21dbb",
)
# scikit-learn's mirror, with the checksum that scikit-learn records.
NEWSGROUPS = RemoteFile(
    "20ng",
    "20news-bydate.tar.gz",
    "https://ndownloader.figshare.com/files/5975967",
    "8f1b2514ca22a5ade8fbb9cfa5727df95fa587f4c87b786e15c759fa66d95610",
)
