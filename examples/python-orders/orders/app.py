import json
import logging
import os
from typing import Any

import boto3

dynamodb = boto3.client("dynamodb")


def save(body: str) -> None:
    order = json.loads(body)
    item = {"id": {"S": order["id"]}, "cents": {"N": str(order["cents"])}}
    dynamodb.put_item(TableName=os.environ["TABLE_NAME"], Item=item)


def handler(event: dict[str, Any], context: object) -> dict[str, Any]:
    """Saves each order of the batch, and reports those that failed, so that only they come back."""
    failures = []
    for record in event["Records"]:
        try:
            save(record["body"])
        except Exception as error:
            logging.error("Could not save the order: %r", error)
            failures.append({"itemIdentifier": record["messageId"]})
    return {"batchItemFailures": failures}
