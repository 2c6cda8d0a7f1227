# 16,392 question titles as token lists, labelled with 20 tags (STTM, Qiang et al. 2020).
_target_: topicgraph.datasets.corpora.sttm_stackoverflow
