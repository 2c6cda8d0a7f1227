# Your own table, text file or folder. What is left null is worked out from the file.
_target_: topicgraph.datasets.read_file
path: null
text_column: null  # a name, or several to join: [Subject,Description]
id_column: null
label_column: null
group_column: null
time_column: null
score_column: null  # ratings, to tell what each topic does to them
encoding: null  # such as cp1251
separator: null  # one character, or tab, comma, semicolon, pipe
sheet: null  # a name, or a number from 1
header_row: null  # the line with the column names, from 1; 0 for none
format: null  # csv, tsv, txt, json, jsonl, xlsx, parquet, chat, transcript, mail or ris
