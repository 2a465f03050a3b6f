;;; chalkcheck.el --- Underline slips in lecture notes as you type  -*- lexical-binding: t -*-

;; Package-Requires: ((emacs "27.1") (eglot "1.9"))

;;; Commentary:

;; Load this file, and use M-x chalkcheck in a buffer of notes.  To have that
;; done always:
;;
;;   (add-hook 'LaTeX-mode-hook #'chalkcheck)

;;; Code:

(require 'eglot)

(defgroup chalkcheck nil
  "Check the mathematics in lecture notes."
  :group 'tex)

(defcustom chalkcheck-command "chalkcheck"
  "The program, by its name or its path."
  :type 'string
  :risky t)

(defcustom chalkcheck-run-scripts nil
  "Whether a proof script is run, as Python, whenever it is saved."
  :type 'boolean
  :risky t)

(defun chalkcheck--contact (&rest _)
  "The command line of the server.  A project's local variables have no say in it."
  `(,(default-value 'chalkcheck-command) "server"
    ,@(and (default-value 'chalkcheck-run-scripts) '("--run-scripts"))))

(add-to-list 'eglot-server-programs
             '((tex-mode latex-mode LaTeX-mode markdown-mode) . chalkcheck--contact))

;;;###autoload
(defun chalkcheck ()
  "Have Eglot check this buffer with chalkcheck, and others of its major mode."
  (interactive)
  (unless (derived-mode-p 'tex-mode 'latex-mode 'LaTeX-mode 'markdown-mode)
    (add-to-list 'eglot-server-programs (cons major-mode #'chalkcheck--contact)))
  (eglot-ensure))

(provide 'chalkcheck)

;;; chalkcheck.el ends here
