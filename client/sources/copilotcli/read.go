package copilotcli

import (
	"context"

	"github.com/chronicle/chronicle/client/sources"
	"github.com/chronicle/chronicle/client/sources/logfile"
)

// onePassSize is the size up to which a log's turns wait in memory for their usage. A larger log is
// read twice, first for the ledger alone, so that each turn can be sent as soon as it ends.
const onePassSize = 8 << 20

// Read implements sources.Source.
func (Source) Read(ctx context.Context, log sources.Log, keep sources.Keep, sink sources.Sink) error {
	return read(ctx, openFolder(log.Path), log.Path, keep, sink, onePassSize)
}

func read(ctx context.Context, beside *folder, path string, keep sources.Keep, sink sources.Sink, onePassSize int64) error {
	file, err := logfile.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()

	c := newConversation(beside, keep, file.Modified())
	consume := c.addWithUsage
	if file.Size() > onePassSize {
		err = stream(ctx, file, keep, nil, func(e *event) error {
			c.billing.ledger.add(e)
			return nil
		})
		if err != nil {
			return err
		}
		c.billing.ledger.close()
		consume = func(e *event) error {
			c.add(e)
			return c.billing.send(sink, c.sessionID)
		}
	}
	if err := stream(ctx, file, keep, sink.Damaged, consume); err != nil {
		return err
	}
	return c.send(sink)
}
