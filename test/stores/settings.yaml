ssmParameters:
  /shop/mode: test
  /shop/deep/limit: 007
secrets:
  api-key: not-a-real-key
  db: { user: shop, password: hunter-two, port: 5432 }
