# 19,433 titles of papers as token lists, labelled with 20 MeSH topics (STTM, Qiang et al. 2020).
_target_: topicgraph.datasets.corpora.sttm_biomedical
