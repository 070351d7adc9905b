title: Early reviews
author: the earlyrev contributors
copyright: "2027"
only_build_toc_files: false

# `earlyrev book` executes the chapters itself, side by side, before Sphinx sees them.
execute:
  execute_notebooks: "off"

bibtex_bibfiles: [references.bib]

parse:
  myst_enable_extensions: [amsmath, colon_fence, dollarmath]

sphinx:
  config:
    # In full, since Jupyter Book's own list has Thebe, which puts a CDN's address in every page.
    extensions:
      - jupyter_book
      - myst_nb
      - sphinx_book_theme
      - sphinx_comments
      - sphinx_copybutton
      - sphinx_external_toc
      - sphinx_togglebutton
      - sphinxcontrib.bibtex
      - sphinx.ext.autodoc
      - sphinx.ext.napoleon
      - sphinx.ext.viewcode
      - sphinx-mathjax-offline
      - earlyrev.report._site.alt_text
      - earlyrev.report._site.api_entries
    html_domain_indices: false
    html_use_index: false
    nb_render_markdown_format: myst
    nb_code_prompt_show: Show code
    nb_code_prompt_hide: Hide code
    bibtex_reference_style: author_year
    nitpicky: true  # a link to a name that no API page has is a warning
    copybutton_prompt_text: '>>> |\.\.\. '
    copybutton_prompt_is_regexp: true
    add_module_names: false
    toc_object_entries_show_parents: hide
    autodoc_member_order: bysource
    autodoc_typehints: none
    napoleon_use_ivar: true
    napoleon_attr_annotations: false
    napoleon_custom_sections: [Returns]  # as prose, or words before a colon are taken for a type
    smartquotes_action: q  # or "--products" would become a dash and a word
    default_role: code
    viewcode_follow_imported_members: false
    html_static_path: [_static]
    html_css_files: [book.css]
    include_patterns: ["*.md", "*.rst", "chapters/*.ipynb"]
    html_theme_options:
      home_page_in_toc: true
      use_download_button: true
      use_fullscreen_button: false
