package main

import (
	"bufio"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/urfave/cli/v2"

	"github.com/svmgpu/svmgpu/dataset"
)

// reach is the furthest that an image moves along each axis, in pixels.
const reach = 2

func growCommand() *cli.Command {
	return &cli.Command{
		Name:  "grow",
		Usage: "write MNIST, grown by shifted copies, as an uncompressed IDX pair",
		Flags: []cli.Flag{
			&cli.IntFlag{Name: "rows", Usage: "the `NUMBER` of images to write", DefaultText: "required"},
			&cli.StringFlag{Name: "output", Value: ".", Usage: "the `FOLDER` for grown-ROWS-images-idx3-ubyte and its labels"},
			&cli.StringFlag{Name: "from", Value: "mnist/train-images-idx3-ubyte.gz", Usage: "the IDX `FILE` of square images to grow"},
			dataFlag(),
		},
		Action:       runGrow,
		OnUsageError: withoutHelp,
	}
}

func runGrow(c *cli.Context) error {
	rows := c.Int("rows")
	if rows < 1 || c.NArg() > 0 {
		return errors.New("grow needs --rows, of at least 1, and no arguments")
	}
	path, err := newFinder(c.StringSlice("data"), "", c.String("output")).find(c.Context, c.String("from"))
	if err != nil {
		return err
	}
	set, err := dataset.Read(c.Context, path, dataset.ReadOptions{})
	if err != nil {
		return err
	}
	_, pixels := set.X.Dims()
	side, moves := int(math.Sqrt(float64(pixels))), shifts()
	images, ok := set.X.(*dataset.Bytes)
	if !ok || side*side != pixels {
		return fmt.Errorf("%s is not an IDX file of square images", path)
	}
	if most := len(moves) * images.Rows; rows > most {
		return fmt.Errorf("%d shifts of %d images make at most %d rows", len(moves), images.Rows, most)
	}
	if err := os.MkdirAll(c.String("output"), 0o777); err != nil {
		return err
	}
	stem := filepath.Join(c.String("output"), fmt.Sprintf("grown-%d-", rows))
	err = writeIDX(stem+"labels-idx1-ubyte", []int{rows}, func(i int) []byte {
		label, _ := strconv.Atoi(set.Labels.Names[set.Labels.Codes[i%images.Rows]]) // It was read from a byte.
		return []byte{byte(label)}
	})
	if err != nil {
		return err
	}
	moved := make([]byte, pixels)
	err = writeIDX(stem+"images-idx3-ubyte", []int{rows, side, side}, func(i int) []byte {
		moves[i/images.Rows].apply(moved, images.Data[i%images.Rows*pixels:], side)
		return moved
	})
	if err != nil {
		return err
	}
	_, err = fmt.Fprintln(c.App.Writer, stem+"images-idx3-ubyte")
	return err
}

// shift moves an image right and down.
type shift struct{ x, y int }

// shifts lists every shift within reach, shortest first, so starting with none.
func shifts() []shift {
	var all []shift
	for y := -reach; y <= reach; y++ {
		for x := -reach; x <= reach; x++ {
			all = append(all, shift{x, y})
		}
	}
	slices.SortStableFunc(all, func(a, b shift) int { return cmp.Compare(a.x*a.x+a.y*a.y, b.x*b.x+b.y*b.y) })
	return all
}

// apply writes the moved image to out, with zeros where nothing moved in.
func (s shift) apply(out, image []byte, side int) {
	clear(out)
	for y := max(0, s.y); y < min(side, side+s.y); y++ {
		for x := max(0, s.x); x < min(side, side+s.x); x++ {
			out[y*side+x] = image[(y-s.y)*side+x-s.x]
		}
	}
}

// writeIDX writes an array of unsigned bytes, one row at a time.
func writeIDX(path string, dims []int, row func(i int) []byte) error {
	const unsignedByte = 0x08
	header := []byte{0, 0, unsignedByte, byte(len(dims))}
	for _, dim := range dims {
		header = binary.BigEndian.AppendUint32(header, uint32(dim))
	}
	return writeFile(path, func(w *bufio.Writer) {
		_, _ = w.Write(header)
		for i := range dims[0] {
			_, _ = w.Write(row(i))
		}
	})
}
