// This program searches a Chronicle history over gRPC.
//
//	CHRONICLE_TOKEN=... go run . -address search.example.com:7421 refund rounding
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"os"
	"strings"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/metadata"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
)

func main() {
	address := flag.String("address", "127.0.0.1:7421", "the search service's gRPC address")
	plaintext := flag.Bool("plaintext", false, "do not use TLS; for loopback only")
	flag.Parse()

	transport := credentials.NewTLS(nil)
	if *plaintext {
		transport = insecure.NewCredentials()
	}
	if err := search(*address, transport, strings.Join(flag.Args(), " ")); err != nil {
		log.Fatal(err)
	}
}

func search(address string, transport credentials.TransportCredentials, query string) error {
	conn, err := grpc.NewClient(address, grpc.WithTransportCredentials(transport))
	if err != nil {
		return err
	}
	defer conn.Close()

	ctx, cancel := context.WithTimeout(context.Background(), 10*time.Second)
	defer cancel()
	ctx = metadata.AppendToOutgoingContext(ctx, "authorization", "Bearer "+os.Getenv("CHRONICLE_TOKEN"))
	found, err := chroniclev1.NewSearchServiceClient(conn).Search(ctx, &chroniclev1.SearchRequest{Query: query})
	if err != nil {
		return err
	}
	for _, hit := range found.GetHits() {
		fmt.Printf("%s %q\n", hit.GetSession().GetId(), hit.GetSession().GetTitle())
	}
	return nil
}
