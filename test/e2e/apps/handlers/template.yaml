# A Python function takes each order and publishes it, for a function in Go and one in Java.
Transform: AWS::Serverless-2016-10-31
Globals:
  Function:
    Timeout: 60
Resources:
  Orders:
    Type: AWS::SQS::Queue
    Properties: { QueueName: orders, VisibilityTimeout: 360 }
  Sales:
    Type: AWS::SNS::Topic
  Shared:
    Type: AWS::Serverless::LayerVersion
    Properties: { ContentUri: layer }
  Intake:
    Type: AWS::Serverless::Function
    Properties:
      Runtime: python3.13
      CodeUri: python
      Handler: shop/intake.handler
      Layers: [!Ref Shared]
      Environment:
        Variables: { TOPIC_ARN: !Ref Sales }
      Policies:
        - SNSPublishMessagePolicy: { TopicName: !GetAtt Sales.TopicName }
      Events:
        Orders: { Type: SQS, Properties: { Queue: !GetAtt Orders.Arn } }
  Billing:
    Type: AWS::Serverless::Function
    Metadata: { BuildMethod: go1.x }
    Properties:
      Runtime: provided.al2023
      CodeUri: go
      Handler: bootstrap
      Events:
        Sales: { Type: SNS, Properties: { Topic: !Ref Sales, SqsSubscription: true } }
  Shipping:
    Type: AWS::Serverless::Function
    Properties:
      Runtime: java17
      CodeUri: java/target/shipping.jar
      Handler: shop.Shipping::handleRequest
      Events:
        Sales: { Type: SNS, Properties: { Topic: !Ref Sales } }
