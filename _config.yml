title: Selective sampling
author: The selsamp maintainers
copyright: "2027"
exclude_patterns: [".*", _build, _generated, departures/*]
bibtex_bibfiles: [references.bib]

# `make book` executes the notebooks with papermill and stages them beside the pages of book/.
execute:
  execute_notebooks: "off"

parse:
  myst_enable_extensions: [amsmath, colon_fence, deflist, dollarmath, substitution]

html:
  favicon: _static/favicon.svg
  home_page_in_navbar: true

latex:
  use_jupyterbook_latex: false

sphinx:
  extra_extensions: [sphinx.ext.autodoc, sphinx.ext.napoleon, bookbuild.api, bookbuild.citations, bookbuild.mathjax, bookbuild.scripts]
  recursive_update: true
  config:
    language: en
    autodoc_member_order: bysource
    autodoc_typehints: none
    autodoc_inherit_docstrings: false
    bibtex_default_style: plain
    bibtex_reference_style: every_author
    default_role: code
    html_context: {default_mode: auto}
    html_last_updated_fmt: null
    html_theme_options:
      navbar_persistent: []
      use_fullscreen_button: false
    mathjax_path: mathjax/tex-chtml.js
    mathjax3_config:
      options: {enableMenu: false}
    myst_heading_anchors: 3
    napoleon_use_ivar: true
    nb_code_prompt_show: Show the code
    nb_code_prompt_hide: Hide the code
    nb_merge_streams: true
    strip_signature_backslash: true  # keeps the underscore that ends a fitted attribute
    toc_object_entries_show_parents: hide
