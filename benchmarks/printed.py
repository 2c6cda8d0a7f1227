"""Figures and topics as the papers print them."""

SETTINGS = ("trec-20", "trec-50", "googlenews-20", "googlenews-50")
DWGTM_SCORES = {
    "C_V": {
        "dwgtm": (0.402, 0.392, 0.419, 0.403),
        "lda": (0.368, 0.361, 0.382, 0.381),
        "dmm": (0.372, 0.379, 0.408, 0.393),
        "btm": (0.365, 0.370, 0.395, 0.385),
        "gpudmm": (0.377, 0.379, 0.403, 0.391),
        "nvdm": (0.343, 0.349, 0.390, 0.395),
        "prodlda": (0.372, 0.376, 0.369, 0.372),
        "graphbtm": (0.354, 0.340, 0.359, 0.383),
        "nqtm": (0.397, 0.379, 0.416, 0.391),
    },
    "TSC": {
        "dwgtm": (0.453, 0.418, 0.412, 0.406),
        "lda": (0.396, 0.393, 0.386, 0.398),
        "dmm": (0.442, 0.421, 0.406, 0.413),
        "btm": (0.418, 0.414, 0.407, 0.415),
        "gpudmm": (0.441, 0.420, 0.396, 0.415),
        "nvdm": (0.400, 0.400, 0.387, 0.382),
        "prodlda": (0.349, 0.348, 0.408, 0.423),
        "graphbtm": (0.348, 0.356, 0.363, 0.370),
        "nqtm": (0.428, 0.417, 0.401, 0.411),
    },
}
"""Tables 3 and 4 of the DWGTM paper in each of ``SETTINGS``, that is without Yahoo Answers."""

GRAPHBTM_TOPICS = (
    "attack ripem rsa encrypt cipher random key cryptography distribution encryption",
    "turkish turks greek greece armenian genocide turkey armenia armenians island",
    "season score player league game puck pitch win pitcher team",
    "israel lebanese israeli lebanon village attack zone arab territory civilian",
    "oname printf entry buf char contest stream output int remark",
)
"""GraphBTM's own rows of its paper's Table 4."""

# Table 11 of GloCOM (Nguyen et al., NAACL 2025), with 50 topics: GoogleNews, SearchSnippets,
# StackOverflow and Biomedical.
STTM_SCORES = {
    "NMI": {
        "GloCOM": (0.817, 0.502, 0.588, 0.437),
        "FASTopic": (0.659, 0.481, 0.486, 0.369),
        "TSCTM": (0.761, 0.386, 0.418, 0.341),
    },
    "Diversity": {"GloCOM": (1.0, 0.96, 0.96, 1.0)},
}
