# A short online study
# Arousal and valence in about 25 minutes, with practice and a headphone check that must be passed.
# The model picks each pair from the answers so far.
format: 1
slug: online
title: Emotion in music
audio: music/
excerpt: {seconds: 10, start: middle}
dimensions: [arousal, valence]
comparisons: 24
checks: {catch: 1}

# To recruit through Prolific, remove the # signs and fill in your study's completion codes.
# recruiter:
#   name: prolific
#   exits:
#     completed: CODE1
#     no_consent: CODE2
#     failed_check: CODE3
#     device_problem: CODE4
#     withdrawn: CODE5
#     turned_away: CODE6
# places: 200

steps:
  - consent
  - volume
  - headphones: {on_failure: screen_out}
  - instructions
  - practice
  - compare
  - questionnaire:
      questions: [age, training_years, listening_hours, comments]
  - debrief
  - finish
