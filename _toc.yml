format: jb-book
root: chapters/index
parts:
  - caption: The verdicts
    chapters:
      - file: chapters/replication
      - file: chapters/explorer
  - caption: "Who reviews early? Bai et al. 2018"
    chapters:
      - file: chapters/bai_1_lifetimes
      - file: chapters/bai_2_cleaning
      - file: chapters/bai_3_characteristics
      - file: chapters/bai_4_merm
      - file: chapters/bai_5_baselines
      - file: chapters/bai_6_evaluation
      - file: chapters/bai_7_readings
  - caption: "What leads next week? Li et al. 2010"
    chapters:
      - file: chapters/li_1_affinity
      - file: chapters/li_2_curves
      - file: chapters/li_3_arx
      - file: chapters/li_4_backtest
      - file: chapters/li_5_readings
  - caption: Beyond the papers
    chapters:
      - file: chapters/ours_invite
      - file: chapters/ours_forecast
  - caption: Case study
    chapters:
      - file: chapters/case_reviewers
      - file: chapters/case_ranks
      - file: chapters/case_ours
      - file: chapters/case_verdicts
      - file: case_tables
  - caption: Reference
    chapters:
      - file: map_bai
      - file: map_li
      - file: decisions_bai
      - file: decisions_li
      - file: logs
      - file: commands
      - file: results
      - file: chapters/speed
      - file: contributing
      - file: api
        sections:
          - file: api_logs
          - file: api_reviewers
          - file: api_affinity
          - file: api_ours
          - file: api_report
      - file: bibliography
