package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/aws/aws-lambda-go/events"
	"github.com/aws/aws-lambda-go/lambda"
)

func main() {
	lambda.Start(func(event events.SQSEvent) error {
		for _, record := range event.Records {
			if strings.Contains(record.Body, "piano") {
				return errors.New("too dear")
			}
			fmt.Println("billed from", record.EventSource)
		}
		return nil
	})
}
