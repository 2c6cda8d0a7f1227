"""``topicgraph open``: from its arguments to the editor."""

from pathlib import Path

from topicgraph.cli.loading import Config, load_for, order_for
from topicgraph.cli.voices import EditorVoice
from topicgraph.editor.places import default_folder
from topicgraph.editor.serving import serve
from topicgraph.errors import TopicGraphError


def open_editor(config: Config, port: int, in_browser: bool) -> None:
    source = Path(config["model_dir"]).resolve().parent
    chosen = config["output_dir"]
    folder = Path(chosen).expanduser().resolve() if chosen else default_folder(source)
    if folder.is_relative_to(source / "model") or folder == source:
        raise TopicGraphError(
            f"{folder} holds the run that is opened, which stays as it is: choose another --out."
        )
    model = load_for(config)
    order = order_for(config, folder, model.params | {"verbose": False})
    serve(model.fitted, source, order, EditorVoice(), port, in_browser)
