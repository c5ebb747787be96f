def price_of(item):
    return {"book": 12, "piano": 900}[item]
