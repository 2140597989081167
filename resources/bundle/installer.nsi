; A per-user installer. Build it with scripts/build_installer.py, which passes the names below.
Unicode true
; The app is 64-bit, and so is its installer where NSIS can make one. Wine may have no 32-bit half.
!if /FileExists "${NSISDIR}/Stubs/lzma_solid-amd64-unicode"
  Target amd64-unicode
!endif
RequestExecutionLevel user
SetCompressor /SOLID lzma
ManifestDPIAware true
Name "${NAME}"
OutFile "${OUTPUT}"
InstallDir "$LOCALAPPDATA\Programs\${NAME}"

!include MUI2.nsh
!define CLASSES "Software\Classes"
!define LISTED "Software\Microsoft\Windows\CurrentVersion\Uninstall\clfreport"
!define WINDOW "$INSTDIR\clfreport-gui.exe"
!define MUI_FINISHPAGE_RUN "${WINDOW}"

; There is no page for the folder, so the one that is removed later holds nothing of the user's.
!insertmacro MUI_PAGE_WELCOME
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English
!insertmacro MUI_LANGUAGE SimpChinese

LangString RUNNING ${LANG_ENGLISH} "Close ${NAME} first."
LangString RUNNING ${LANG_SIMPCHINESE} "请先关闭 ${NAME}。"

!macro RemoveProgram
  again:
  ClearErrors
  Delete "${WINDOW}"
  Delete "$INSTDIR\clfreport.exe"
  IfErrors 0 removed
  MessageBox MB_RETRYCANCEL|MB_ICONEXCLAMATION "$(RUNNING)" /SD IDCANCEL IDRETRY again
  Abort
  removed:
  RMDir /r "$INSTDIR\_internal"
!macroend

; "Open with" offers the app for a suffix, and what a double click opens stays as it is.
!macro Offer SUFFIX
  WriteRegStr HKCU "${CLASSES}\Applications\clfreport-gui.exe\SupportedTypes" "${SUFFIX}" ""
  WriteRegStr HKCU "${CLASSES}\${SUFFIX}\OpenWithList\clfreport-gui.exe" "" ""
!macroend

!macro Withdraw SUFFIX
  DeleteRegKey HKCU "${CLASSES}\${SUFFIX}\OpenWithList\clfreport-gui.exe"
!macroend

!macro Opens KEY
  WriteRegStr HKCU "${CLASSES}\${KEY}\DefaultIcon" "" "${WINDOW},0"
  WriteRegStr HKCU "${CLASSES}\${KEY}\shell\open\command" "" '"${WINDOW}" "%1"'
!macroend

Section
  !insertmacro RemoveProgram
  SetOutPath "$INSTDIR"
  File /r "${BUNDLE}/*"
  WriteUninstaller "$INSTDIR\uninstall.exe"
  CreateShortcut "$SMPROGRAMS\${NAME}.lnk" "${WINDOW}"

  !insertmacro Opens "Applications\clfreport-gui.exe"
  WriteRegStr HKCU "${CLASSES}\Applications\clfreport-gui.exe" "FriendlyAppName" "${NAME}"
  !define EACH Offer
  !include "${SUFFIXES}"
  !insertmacro Opens "clfreport.analysis"
  WriteRegStr HKCU "${CLASSES}\clfreport.analysis" "" "${NAME}"
  WriteRegStr HKCU "${CLASSES}\.clfreport" "" "clfreport.analysis"

  WriteRegStr HKCU "${LISTED}" "DisplayName" "${NAME}"
  WriteRegStr HKCU "${LISTED}" "DisplayVersion" "${VERSION}"
  WriteRegStr HKCU "${LISTED}" "DisplayIcon" "${WINDOW}"
  WriteRegStr HKCU "${LISTED}" "UninstallString" '"$INSTDIR\uninstall.exe"'
  WriteRegDWORD HKCU "${LISTED}" "NoModify" 1
  WriteRegDWORD HKCU "${LISTED}" "NoRepair" 1
  System::Call 'shell32::SHChangeNotify(i 0x08000000, i 0, p 0, p 0)'
SectionEnd

Section Uninstall
  !insertmacro RemoveProgram
  Delete "$INSTDIR\THIRD-PARTY-NOTICES.txt"
  Delete "$INSTDIR\uninstall.exe"
  RMDir "$INSTDIR"
  Delete "$SMPROGRAMS\${NAME}.lnk"
  !define /redef EACH Withdraw
  !include "${SUFFIXES}"
  DeleteRegKey HKCU "${CLASSES}\Applications\clfreport-gui.exe"
  DeleteRegKey HKCU "${CLASSES}\clfreport.analysis"
  DeleteRegKey HKCU "${CLASSES}\.clfreport"
  DeleteRegKey HKCU "${LISTED}"
  System::Call 'shell32::SHChangeNotify(i 0x08000000, i 0, p 0, p 0)'
SectionEnd
