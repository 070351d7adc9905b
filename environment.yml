name: earlyrev
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11,<3.14
  - click>=8.2
  - gensim>=4.4
  - ipykernel
  - jupyter-book>=1.0.4,<2
  - jupytext
  - lightgbm>=4.5
  - nbval
  - numba>=0.61
  - numpy>=2
  - pandas>=3
  - pyarrow
  - pytest
  - scikit-learn>=1.6
  - seaborn>=0.13.2
  - statsmodels
  - pip
  - pip:
      - dtaidistance
      - trueskill
      # earlyrev itself, with whatever else it needs
      - --editable .[book,test]
