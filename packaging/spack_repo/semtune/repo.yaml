repo:
  namespace: semtune
  api: v2.0
