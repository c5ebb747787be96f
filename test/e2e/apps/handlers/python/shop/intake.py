import logging
import os

import boto3
from prices import price_of

logger = logging.getLogger(__name__)
logger.setLevel(logging.INFO)
sns = boto3.client("sns")


def handler(event, context):
    for record in event["Records"]:
        logger.info("%s costs %d", record["body"], price_of(record["body"]))
        sns.publish(TopicArn=os.environ["TOPIC_ARN"], Message=record["body"])
