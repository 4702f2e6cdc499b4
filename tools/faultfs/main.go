// Command faultfs is a file system in memory that loses power, fails and fills up on command.
package main

import (
	"bufio"
	"fmt"
	"os"
	"strings"
	"syscall"

	"github.com/hanwen/go-fuse/v2/fuse"
)

func main() {
	if len(os.Args) != 2 || strings.HasPrefix(os.Args[1], "-") {
		fmt.Fprint(os.Stderr, usage)
		os.Exit(2)
	}
	if err := serve(os.Args[1]); err != nil {
		fmt.Fprintln(os.Stderr, "faultfs:", err)
		os.Exit(1)
	}
}

func serve(dir string) error {
	d := newDisk()
	server, err := fuse.NewServer(newKernel(d), dir, &fuse.MountOptions{Name: "faultfs", FsName: "faultfs",
		DirectMount: true, DisableXAttrs: true, DisableReadDirPlus: true, DisableSplice: true})
	if err != nil {
		return err
	}
	go server.Serve()
	if err := server.WaitMount(); err != nil {
		return err
	}
	fmt.Println("ok")
	for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
		results, err := d.execute(lines.Text(), func(name string) { server.EntryNotify(rootID, name) })
		if err != nil {
			fmt.Printf("error\t%v\n", err)
		} else {
			fmt.Println(strings.Join(append([]string{"ok"}, results...), "\t"))
		}
	}
	// Detaching works while files are open, but only for root.
	if syscall.Unmount(dir, syscall.MNT_DETACH) == nil {
		return nil
	}
	return server.Unmount()
}
