Transform: AWS::Serverless-2016-10-31
Globals:
  Function:
    Runtime: nodejs22.x
    Handler: index.handler
    Timeout: 60
Resources:
  Orders:
    Type: AWS::SQS::Queue
    Properties:
      VisibilityTimeout: 360
  Refunds:
    Type: AWS::SQS::Queue
    Properties:
      VisibilityTimeout: 360
  Fulfil:
    Type: AWS::Serverless::Function
    Properties:
      CodeUri: esm
      Events:
        Orders: { Type: SQS, Properties: { Queue: !GetAtt Orders.Arn } }
  Refund:
    Type: AWS::Serverless::Function
    Properties:
      CodeUri: commonjs
      Events:
        Refunds: { Type: SQS, Properties: { Queue: !GetAtt Refunds.Arn } }
