"""Calls every SQS action with a boto3 that speaks the query protocol, and prints what came back."""
import json
import os

import boto3
from botocore.exceptions import ClientError

sqs = boto3.client("sqs", endpoint_url=os.environ["AWS_ENDPOINT_URL"])
AWKWARD = "größe & <b> \"q\" 'a' + %20 ]]> \r\n\t 😀"


def refusal(call, **parameters):
    try:
        call(**parameters)
    except ClientError as error:
        return [type(error).__name__, error.response["Error"]["Code"]]


def attribute(url, name):
    return sqs.get_queue_attributes(QueueUrl=url, AttributeNames=[name]).get("Attributes", {}).get(name)


seen = {"protocol": sqs.meta.service_model.protocol}
url = sqs.create_queue(QueueName="work", Attributes={"VisibilityTimeout": "40"}, tags={"a": "1"})["QueueUrl"]
dead = sqs.get_queue_url(QueueName="orders-dead")["QueueUrl"]
seen["listed"] = [each.split("/")[-1] for each in sqs.list_queues(QueueNamePrefix="orders", MaxResults=5)["QueueUrls"]]
seen["sources"] = [each.split("/")[-1] for each in sqs.list_dead_letter_source_queues(QueueUrl=dead)["queueUrls"]]

sqs.tag_queue(QueueUrl=url, Tags={"b.c": "<2>", "empty": "", "gone": "3"})
sqs.untag_queue(QueueUrl=url, TagKeys=["gone"])
seen["tags"] = sqs.list_queue_tags(QueueUrl=url)["Tags"]
sqs.set_queue_attributes(QueueUrl=url, Attributes={"MaximumMessageSize": "1024"})
seen["attributes"] = [attribute(url, "VisibilityTimeout"), attribute(url, "MaximumMessageSize")]
sqs.add_permission(QueueUrl=url, Label="l", AWSAccountIds=["222222222222"], Actions=["SendMessage"])
seen["granted"] = json.loads(attribute(url, "Policy"))["Statement"][0]["Action"]
sqs.remove_permission(QueueUrl=url, Label="l")

seal = {"DataType": "Binary", "BinaryValue": b"\0\xff"}
sqs.send_message(QueueUrl=url, MessageBody=AWKWARD, MessageAttributes={"seal": seal})
batch = [{"Id": "small", "MessageBody": "x", "DelaySeconds": 0}, {"Id": "large", "MessageBody": "x" * 1025}]
sent = sqs.send_message_batch(QueueUrl=url, Entries=batch)
seen["batch"] = [sent["Successful"][0]["Id"], sent["Failed"][0]["Id"], sent["Failed"][0]["SenderFault"]]

everything = {"AttributeNames": ["All"], "MessageAttributeNames": ["All"]}
first, second = sqs.receive_message(QueueUrl=url, MaxNumberOfMessages=10, **everything)["Messages"]
seen["intact"] = first["Body"] == AWKWARD
seen["seal"] = list(first["MessageAttributes"]["seal"]["BinaryValue"])
seen["receives"] = first["Attributes"]["ApproximateReceiveCount"]
handle = {"Id": "one", "ReceiptHandle": second["ReceiptHandle"]}
sqs.change_message_visibility(QueueUrl=url, ReceiptHandle=first["ReceiptHandle"], VisibilityTimeout=60)
changes = [{**handle, "VisibilityTimeout": 60}]
seen["changed"] = sqs.change_message_visibility_batch(QueueUrl=url, Entries=changes)["Successful"]
sqs.delete_message(QueueUrl=url, ReceiptHandle=first["ReceiptHandle"])
seen["deleted"] = sqs.delete_message_batch(QueueUrl=url, Entries=[handle])["Successful"]
seen["inFlight"] = attribute(url, "ApproximateNumberOfMessagesNotVisible")

dead_arn = attribute(dead, "QueueArn")
sqs.start_message_move_task(SourceArn=dead_arn, MaxNumberOfMessagesPerSecond=7)
seen["moveRate"] = sqs.list_message_move_tasks(SourceArn=dead_arn)["Results"][0]["MaxNumberOfMessagesPerSecond"]

sqs.purge_queue(QueueUrl=url)
seen["refusals"] = [
    refusal(sqs.purge_queue, QueueUrl=url),
    refusal(sqs.send_message_batch, QueueUrl=url, Entries=[]),
    refusal(sqs.cancel_message_move_task, TaskHandle="none"),
]
sqs.delete_queue(QueueUrl=url)
seen["refusals"].append(refusal(sqs.get_queue_url, QueueName="work"))
print(json.dumps(seen))
