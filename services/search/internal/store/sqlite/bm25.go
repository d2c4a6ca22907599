package sqlite

import (
	"fmt"
	"math"
	"strings"

	"github.com/chronicle/chronicle/services/search/internal/index/document"
	"github.com/chronicle/chronicle/services/search/internal/store"
)

// A turn's id ends in the class of its length, so scoring it needs nothing but the index. There are
// five classes to each doubling, which is about as fine as Elasticsearch's.
const (
	lengthClasses   = 64
	classesToDouble = 5
)

func lengthClass(d document.Document) int64 {
	terms := 1
	for _, field := range d {
		terms += strings.Count(field, " ")
	}
	return min(lengthClasses-1, int64(math.Round(classesToDouble*math.Log2(float64(terms)))))
}

// bm25 scores turns, with the usual parameters.
type bm25 struct {
	rows float64
	// halfway is, for each length class, the frequency that earns half of the most that a term can.
	halfway [lengthClasses]float64
}

const k1, lengthEffect = 1.2, 0.75

// bm25 reads the index's averages record: its number of rows and then each column's number of terms,
// as big-endian varints. See https://www.sqlite.org/fts5.html#averages_record_format.
func (t *txn) bm25() (*bm25, error) {
	var record []byte
	if found, err := t.one(`SELECT block FROM turn_index_data WHERE id = 1`, nil, &record); err != nil {
		return nil, err
	} else if !found {
		return nil, fmt.Errorf("%w: the index has no totals", store.ErrCorrupt)
	}
	var rows, terms, number float64
	first := true
	for _, b := range record {
		if number = number*128 + float64(b&0x7f); b >= 0x80 {
			continue
		}
		if first {
			rows = number
		} else {
			terms += number
		}
		first, number = false, 0
	}
	model, average := &bm25{rows: rows}, max(1, terms/max(1, rows))
	for class := range model.halfway {
		model.halfway[class] = k1 * (1 - lengthEffect + lengthEffect*math.Exp2(float64(class)/classesToDouble)/average)
	}
	return model, nil
}

// strength is how well a turn matches, given the weighted frequency of a clause in it.
func (m *bm25) strength(id int64, frequency float64) float64 {
	return frequency * (k1 + 1) / (frequency + m.halfway[id%lengthClasses])
}

// rarity is the weight of a clause that so many turns have.
func (m *bm25) rarity(turns int) float64 {
	return math.Log(1 + (max(0, m.rows-float64(turns))+0.5)/(float64(turns)+0.5))
}
