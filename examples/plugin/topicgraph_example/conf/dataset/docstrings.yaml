_target_: topicgraph_example.dataset.docstrings
modules: [calendar, logging, mailbox, tarfile, threading]
