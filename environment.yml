name: earlyrev
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11,<3.14
  - click>=8.2
  - gensim>=4.4
  - ipykernel>=6.29
  - jupyter-book>=1.0.4,<2
  - jupytext>=1.16
  - lightgbm>=4.5
  - nbval
  - numba>=0.61
  - numpy>=2
  - pandas>=3.0.1
  - pyarrow>=19.0.1
  - pytest
  - scikit-learn>=1.6
  - scipy>=1.13.1
  - seaborn>=0.13.2
  - statsmodels>=0.14.6
  - pip
  - pip:
      - dtaidistance>=2.3.13
      - trueskill>=0.4.5
      # earlyrev itself, with whatever else it needs
      - --editable .[book,test]
