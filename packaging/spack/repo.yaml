repo:
  namespace: semtune
