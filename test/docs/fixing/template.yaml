Transform: AWS::Serverless-2016-10-31
Resources:
  Orders:
    Type: AWS::SQS::Queue
    Properties:
      VisibilityTimeout: 10 # orders are quick

  Fulfil:
    Type: AWS::Serverless::Function
    Properties:
      Runtime: nodejs22.x
      Handler: index.handler
      CodeUri: src
      Timeout: 30
      Events:
        NewOrder:
          Type: SQS
          Properties:
            Queue: !GetAtt Orders.Arn
