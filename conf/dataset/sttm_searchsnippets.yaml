# 12,294 web search snippets as token lists, labelled with 8 domains (STTM, Qiang et al. 2020).
_target_: topicgraph.datasets.corpora.sttm_searchsnippets
