# docs/models/distilled.md explains each setting.
name: distilled
num_topics: null  # it chooses
teacher_texts: null  # a number, or all; 2000, or 6000 with your own codes
graph_weight: 0.55
