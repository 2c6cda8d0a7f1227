# 11,019 news titles as token lists, labelled with 152 stories (STTM, Qiang et al. 2020).
_target_: topicgraph.datasets.corpora.sttm_googlenews
