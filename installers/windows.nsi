; The installer for Windows. windows.py fills BUNDLE and defines the other capitals.
; The games are in $LOCALAPPDATA\tilesight, which nothing here touches.

Target amd64-unicode
SetCompressor /SOLID zlib ; LZMA takes many minutes over these libraries
RequestExecutionLevel user
ManifestDPIAware true
Name "Tilesight"
OutFile "${INSTALLER}"
InstallDir "$LOCALAPPDATA\Programs\Tilesight"
BrandingText "Tilesight ${VERSION}"

!define APPS_ENTRY "Software\Microsoft\Windows\CurrentVersion\Uninstall\Tilesight"
!define SHORTCUT "$SMPROGRAMS\Tilesight.lnk"

!include LogicLib.nsh
!include MUI2.nsh
!define MUI_ICON "${BUNDLE}/tilesight.ico"
!define MUI_UNICON "${BUNDLE}/tilesight.ico"
!define MUI_FINISHPAGE_TEXT "Tilesight is in the Start menu. It opens in your browser."
!define MUI_FINISHPAGE_RUN
!define MUI_FINISHPAGE_RUN_FUNCTION Launch
!define MUI_UNCONFIRMPAGE_TEXT_TOP "Tilesight will be removed. Your games are kept."
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

; Windows lets nobody write a library that is in use, which tells that the app is running.
!macro RemoveProgram
  ${DoWhile} ${FileExists} "$INSTDIR\python\${PYTHON_DLL}"
    ClearErrors
    FileOpen $0 "$INSTDIR\python\${PYTHON_DLL}" a
    ${IfNot} ${Errors}
      FileClose $0
      ${Break}
    ${EndIf}
    ${If} ${Cmd} `MessageBox MB_RETRYCANCEL|MB_ICONEXCLAMATION \
        "Tilesight is running. Open it from the Start menu, choose Quit, and then Retry." \
        /SD IDCANCEL IDCANCEL`
      Abort
    ${EndIf}
  ${Loop}
  ${If} ${FileExists} "$INSTDIR\tilesight.ico"
    RMDir /r "$INSTDIR\python"
    RMDir /r "$INSTDIR\licences"
  ${EndIf}
!macroend

Function Launch
  Exec '"$INSTDIR\python\pythonw.exe" ${LAUNCH}'
FunctionEnd

Section
  !insertmacro RemoveProgram
  SetOutPath "$INSTDIR"
  File /r "${BUNDLE}/*"
  WriteUninstaller "$INSTDIR\uninstall.exe"
  CreateShortcut "${SHORTCUT}" "$INSTDIR\python\pythonw.exe" "${LAUNCH}" "$INSTDIR\tilesight.ico"
  WriteRegStr HKCU "${APPS_ENTRY}" DisplayName "Tilesight"
  WriteRegStr HKCU "${APPS_ENTRY}" DisplayVersion "${VERSION}"
  WriteRegStr HKCU "${APPS_ENTRY}" DisplayIcon "$INSTDIR\tilesight.ico"
  WriteRegStr HKCU "${APPS_ENTRY}" UninstallString '"$INSTDIR\uninstall.exe"'
  WriteRegStr HKCU "${APPS_ENTRY}" QuietUninstallString '"$INSTDIR\uninstall.exe" /S'
  ; Python compiles what it loads for the first time, which is better waited for here.
  DetailPrint "Preparing the first start"
  ExecWait '"$INSTDIR\python\pythonw.exe" -I -c "import companion.commands.serve"'
SectionEnd

Section Uninstall
  !insertmacro RemoveProgram
  Delete "${SHORTCUT}"
  Delete "$INSTDIR\tilesight.cmd"
  Delete "$INSTDIR\tilesight.ico"
  Delete "$INSTDIR\uninstall.exe"
  RMDir "$INSTDIR"
  DeleteRegKey HKCU "${APPS_ENTRY}"
SectionEnd
