def test_a_poison_order_is_parked_and_pages(aws):
    poison = aws.post("send", queue="Orders", body={"id": "A-1"})
    aws.post("send", queue="Orders", body={"id": "A-2", "cents": 1999})

    aws.post("advance", by="30m")

    parked = aws.get("messages", queue="DeadLetters")["messages"]
    assert [message["id"] for message in parked] == [poison["id"]]
    state = aws.get("state")
    assert state["ledger"]["deleted"] == 1
    assert [alarm["label"] for alarm in state["alarms"] if alarm["state"] == "ALARM"] == ["DeadLetterAlarm"]
    story = aws.get("story", id=poison["id"])["steps"]
    assert any("KeyError('cents')" in step["text"] for step in story)
