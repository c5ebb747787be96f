Transform: AWS::Serverless-2016-10-31
Resources:
  Orders:
    Type: AWS::SQS::Queue
    Properties: { QueueName: orders, VisibilityTimeout: 360 }
  Billing:
    Type: AWS::Serverless::Function
    Properties:
      Runtime: nodejs22.x
      CodeUri: orders
      Handler: billing.handler
      Timeout: 60
      Events:
        Orders: { Type: SQS, Properties: { Queue: !GetAtt Orders.Arn } }
  Thumbnails:
    Type: AWS::Serverless::Function
    Properties: { PackageType: Image }
