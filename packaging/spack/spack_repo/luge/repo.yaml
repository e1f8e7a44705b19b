repo:
  namespace: luge
  api: v2.0
