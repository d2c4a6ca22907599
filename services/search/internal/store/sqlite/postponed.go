package sqlite

import (
	"context"

	"github.com/chronicle/chronicle/services/search/internal/index/document"
	"github.com/chronicle/chronicle/services/search/internal/store"
)

// Every transaction that adds to the full-text index writes a segment of it. Small segments take long to write and
// to merge, and slow searches down. So while an import has more batches to come, their turns are stored at once and
// noted in the table unindexed, and thousands of them are indexed together.

const (
	// usualTurnsAtOnce is how many turns are indexed in one transaction: few enough to make one segment.
	usualTurnsAtOnce = 2500
	// analysedAtOnce is how many bytes of turns are analysed while those before them are being indexed.
	analysedAtOnce = 128 << 10
)

func (t *txn) postpone(id int64, sessionTerms document.Document) error {
	return t.exec(`INSERT INTO unindexed VALUES (?, ?, ?, ?, ?)`,
		id, sessionTerms[document.Title], sessionTerms[document.Prompt], sessionTerms[document.Body], sessionTerms[document.Extras])
}

// indexPostponed indexes the turns that wait, for as long as there are at least so many.
func (s *Store) indexPostponed(ctx context.Context, least int) (err error) {
	for more := true; more && err == nil; {
		err = transact(ctx, s.writer, func(t *txn) error {
			// Another writer may have seen to them meanwhile.
			waiting, err := t.countWaiting()
			if more = waiting-s.turnsAtOnce >= least; err != nil || waiting < least {
				return err
			}
			return t.indexWaiting(s.turnsAtOnce)
		})
	}
	return err
}

// indexLeftOver indexes the turns of an import that was cut short. If there are none, it writes nothing.
func (s *Store) indexLeftOver(ctx context.Context) error {
	var waiting int
	err := transact(ctx, s.reader, func(t *txn) (err error) {
		waiting, err = t.countWaiting()
		return err
	})
	if err != nil || waiting == 0 {
		return err
	}
	return s.indexPostponed(ctx, 1)
}

func (t *txn) countWaiting() (n int, err error) {
	_, err = t.one(`SELECT count(*) FROM unindexed`, nil, &n)
	return n, err
}

// A waitingTurn is a row on its way into the index.
type waitingTurn struct {
	id    int64
	body  []byte
	terms document.Document
}

// indexWaiting indexes up to limit of the turns that wait.
func (t *txn) indexWaiting(limit int) error {
	// Without this, SQLite's cache of pages grows with every round of a long import.
	if err := t.exec(`PRAGMA shrink_memory`); err != nil {
		return err
	}
	var chunk []waitingTurn
	var size int
	analysed := analyse(nil)
	// handOn starts on the chunk that has been read, and meanwhile indexes the one before it.
	handOn := func() error {
		ready := <-analysed
		analysed, chunk, size = analyse(chunk), nil, 0
		for _, turn := range ready {
			if err := t.index(turn.id, turn.terms); err != nil {
				return err
			}
		}
		return nil
	}
	var turn waitingTurn
	into := []any{&turn.id, &turn.body, &turn.terms[document.Title], &turn.terms[document.Prompt], &turn.terms[document.Body], &turn.terms[document.Extras]}
	const query = `SELECT id, t.body, title, prompt, u.body, extras FROM unindexed u LEFT JOIN turns t USING (id) ORDER BY id LIMIT ?`
	err := t.each(query, []any{limit}, into, func() error {
		if chunk, size = append(chunk, turn), size+len(turn.body); size < analysedAtOnce {
			return nil
		}
		return handOn()
	})
	for i := 0; i < 2 && err == nil; i++ { // the last chunk, and the one before it
		err = handOn()
	}
	if err != nil {
		return err
	}
	return t.exec(`DELETE FROM unindexed WHERE id <= ?`, turn.id)
}

// analyse adds their own terms to some turns, on another core.
func analyse(turns []waitingTurn) <-chan []waitingTurn {
	done := make(chan []waitingTurn, 1)
	go func() {
		for i, waiting := range turns {
			// A damaged turn must not keep the store from opening. Check finds it, and a repair indexes it again.
			if turn, err := store.DecodeTurn(waiting.body); err == nil {
				turns[i].terms = document.Of(document.Passages(turn)).Join(waiting.terms)
			}
		}
		done <- turns
	}()
	return done
}
